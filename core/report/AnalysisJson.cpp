#include "AnalysisReport.h"
#include "AnalysisWords.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <cmath>

namespace heddle {

namespace {

constexpr int formatVersion = 1;

double rounded(double value)
{
    return std::round(value * 1e4) / 1e4;
}

template <class Number>
QJsonValue orNull(const std::optional<Number>& number)
{
    return number ? QJsonValue(rounded(double(*number))) : QJsonValue();
}

template <class Items, class Convert>
QJsonArray arrayOf(const Items& items, Convert convert)
{
    QJsonArray array;
    for (const auto& item : items)
        array.append(convert(item));
    return array;
}

QJsonObject placed(const SourceRange& range, QJsonObject object)
{
    object["file"] = range ? QJsonValue(fromSource(range.file->path())) : QJsonValue();
    object["line"] = range ? QJsonValue(range.line()) : QJsonValue();
    object["column"] = range ? QJsonValue(range.column()) : QJsonValue();
    return object;
}

QJsonObject given(const QJsonValue& value, Basis basis)
{
    return {{"value", value}, {"basis", wordFor(basis)}};
}

QJsonArray shapeJson(const Dim3& shape)
{
    return arrayOf(shape, [](uint32_t extent) { return qint64(extent); });
}

QJsonObject launchJson(const LaunchSetting& launch)
{
    QJsonObject sizes;
    for (const Argument& argument : launch.arguments) {
        if (argument.isSize())
            sizes[fromSource(argument.name)] = given(qint64(argument.value.integer), argument.basis);
    }
    return placed(
        launch.site ? launch.site->launch->range : SourceRange{},
        {{"grid", given(shapeJson(launch.grid.value), launch.grid.basis)},
         {"block", given(shapeJson(launch.block.value), launch.block.basis)},
         {"dynamicSharedBytes", given(qint64(launch.dynamicSharedBytes.value), launch.dynamicSharedBytes.basis)},
         {"sizes", sizes}});
}

QJsonValue footprintJson(const std::optional<Footprint>& footprint)
{
    if (!footprint)
        return {};
    return QJsonObject{{"bytes", std::round(footprint->bytes)}, {"reuse", rounded(footprint->reuse)}};
}

QJsonValue sampleJson(const std::optional<Request>& request)
{
    if (!request)
        return {};
    QJsonArray offsets;
    for (int lane = 0; lane < lanesPerWarp; ++lane)
        offsets.append(hasLane(request->lanes, lane) ? QJsonValue(qint64(request->offsets[lane])) : QJsonValue());
    return offsets;
}

QJsonObject accessJson(const AccessAnalysis& access)
{
    const QJsonValue uniformities[] = {{}, "none", "warp", "block", "grid"};
    const bool isReached = access.pattern != AccessAnalysis::Pattern::NotReached;
    return placed(access.range,
                  {{"array", access.array.empty() ? QJsonValue() : fromSource(access.array)},
                   {"text", fromSource(access.text)},
                   {"kind", fromSource(toString(access.kind))},
                   {"space", access.space == MemorySpace::Unknown ? QJsonValue() : fromSource(toString(access.space))},
                   {"basis", "predicted"},
                   {"assumptions", arrayOf(access.assumptions, fromSource)},
                   {"bytes", qint64(access.bytes)},
                   {"pattern", fromSource(toString(access.pattern))},
                   {"uniformIn", uniformities[size_t(access.uniformity)]},
                   {"laneStrideBytes", orNull(access.laneStrideBytes)},
                   {"bytesUsedPerRequest", orNull(access.bytesUsedPerRequest)},
                   {"sectorsPerRequest", orNull(access.sectorsPerRequest)},
                   {"idealSectorsPerRequest", orNull(access.idealSectorsPerRequest)},
                   {"wavefrontsPerRequest", orNull(access.wavefrontsPerRequest)},
                   {"idealWavefrontsPerRequest", orNull(access.idealWavefrontsPerRequest)},
                   {"bankConflictWays", orNull(access.bankConflictWays)},
                   {"executions", isReached ? QJsonValue(std::round(access.executions)) : QJsonValue()},
                   {"requests", isReached ? QJsonValue(std::round(access.requests)) : QJsonValue()},
                   {"isCountAssumed", access.isCountAssumed},
                   {"footprint",
                    QJsonObject{{"thread", footprintJson(access.inThread)},
                                {"block", footprintJson(access.inBlock)},
                                {"grid", footprintJson(access.inGrid)}}},
                   {"sampleOffsets", sampleJson(access.sample)}});
}

QJsonObject totalsJson(const TrafficTotals& totals)
{
    const auto one = [](const RequestTotals& kind, const QString& unit) {
        return QJsonObject{{"requests", std::round(kind.requests)},
                           {unit, kind.transactions ? QJsonValue(std::round(*kind.transactions)) : QJsonValue()},
                           {unit + "PerRequest", orNull(kind.perRequest())}};
    };
    return {{"basis", "predicted"},
            {"globalLoads", one(totals.globalLoads, "sectors")},
            {"globalStores", one(totals.globalStores, "sectors")},
            {"sharedLoads", one(totals.sharedLoads, "wavefronts")},
            {"sharedStores", one(totals.sharedStores, "wavefronts")}};
}

QJsonObject dependenceJson(const Dependence& dependence)
{
    return {{"write", qint64(dependence.write)},
            {"other", qint64(dependence.other)},
            {"between", dependence.between == Dependence::Between::Threads ? "threads" : "iterations"},
            {"status", dependence.isFound ? "found" : "possible"},
            {"loopLine", dependence.loop ? QJsonValue(dependence.loop.line()) : QJsonValue()},
            {"distance", orNull(dependence.distance)},
            {"basis", "predicted"}};
}

QJsonArray curveJson(const std::vector<OccupancyPoint>& curve, const QString& axis)
{
    return arrayOf(curve, [&](const OccupancyPoint& point) {
        return QJsonObject{{axis, qint64(point.at)}, {"blocks", point.blocks}, {"theoretical", point.fraction}};
    });
}

QJsonObject occupancyJson(const KernelAnalysis& kernel)
{
    const Occupancy& occupancy = kernel.occupancy;
    const auto reported = [&](int CompilerReport::* field) {
        return kernel.compiled ? QJsonValue(given(*kernel.compiled.*field, Basis::Compiler)) : QJsonValue();
    };
    return {{"basis", "predicted"},
            {"theoretical", occupancy.theoretical.fraction},
            {"limiter", fromSource(toString(occupancy.theoretical.limiter))},
            {"blocksPerMultiprocessor", occupancy.theoretical.blocks},
            {"warpsPerMultiprocessor", occupancy.theoretical.warps},
            {"registers", given(occupancy.registers.value, occupancy.registers.basis)},
            {"staticSharedBytes", given(qint64(occupancy.staticSharedBytes.value), occupancy.staticSharedBytes.basis)},
            {"stackBytes", reported(&CompilerReport::stackBytes)},
            {"spillBytes", reported(&CompilerReport::spillBytes)},
            {"waves", rounded(occupancy.waves)},
            {"tailFraction", rounded(occupancy.tailFraction)},
            {"busyMultiprocessors", occupancy.busyMultiprocessors},
            {"byBlockSize", curveJson(occupancy.byBlockSize, "threads")},
            {"byRegisters", curveJson(occupancy.byRegisters, "registers")},
            {"bySharedBytes", curveJson(occupancy.bySharedBytes, "sharedBytes")}};
}

QJsonObject adviceJson(const KernelAnalysis& kernel)
{
    const auto placementJson = [](const Placement& placement) {
        return QJsonObject{{"array", fromSource(placement.array)},
                           {"present", fromSource(toString(placement.present))},
                           {"advised", fromSource(toString(placement.advised))},
                           {"reason", fromSource(placement.reason)},
                           {"gain", rounded(placement.gain)}};
    };
    const ShapeAdvice& shape = kernel.shape;
    return {{"basis", "predicted"},
            {"placements", arrayOf(kernel.placements, placementJson)},
            {"launch",
             QJsonObject{{"grid", shapeJson(shape.grid)},
                         {"block", shapeJson(shape.block)},
                         {"swapsAxes", shape.swapsAxes},
                         {"isChange", shape.isChange},
                         {"reason", fromSource(shape.reason)},
                         {"gain", rounded(shape.gain)}}}};
}

QJsonObject findingJson(const Finding& finding)
{
    return placed(finding.range,
                  {{"id", fromSource(finding.id)},
                   {"severity", wordFor(finding.severity)},
                   {"message", fromSource(finding.message)},
                   {"cost", fromSource(finding.cost)},
                   {"remedy", fromSource(finding.remedy)},
                   {"help", fromSource(helpPageOf(finding.id))}});
}

QJsonObject kernelJson(const KernelAnalysis& kernel)
{
    const Function& function = *kernel.kernel;
    return placed(function.nameRange ? function.nameRange : function.range,
                  {{"name", fromSource(function.name)},
                   {"qualifiedName", fromSource(function.qualifiedName())},
                   {"launch", launchJson(kernel.launch)},
                   {"accesses", arrayOf(kernel.accesses, accessJson)},
                   {"totals", totalsJson(kernel.totals)},
                   {"dependences", arrayOf(kernel.dependences, dependenceJson)},
                   {"occupancy", occupancyJson(kernel)},
                   {"advice", adviceJson(kernel)},
                   {"findings", arrayOf(kernel.findings, findingJson)}});
}

QJsonObject suggestionJson(const Suggestion& suggestion)
{
    const LaunchSite* site = suggestion.site;
    return placed(suggestion.range,
                  {{"rewrite", fromSource(suggestion.rewrite)},
                   {"title", fromSource(suggestion.title)},
                   {"kernel", site ? QJsonValue(fromSource(site->kernel->qualifiedName())) : QJsonValue()},
                   {"launchLine", site ? QJsonValue(site->launch->range.line()) : QJsonValue()},
                   {"isOffered", suggestion.isOffered},
                   {"isPredictedToGain", suggestion.isPredictedToGain},
                   {"text", fromSource(suggestion.text)}});
}

QJsonObject diagnosticJson(const Diagnostic& diagnostic)
{
    return placed(diagnostic.range, {{"message", fromSource(diagnostic.message)}});
}

} // namespace

std::string toJson(const Analysis& analysis)
{
    const Program& program = *analysis.program;
    const QJsonObject root{{"formatVersion", formatVersion},
                           {"file", fromSource(program.mainFile().path())},
                           {"device", fromSource(analysis.deviceName)},
                           {"errors", arrayOf(program.errors, diagnosticJson)},
                           {"notes", arrayOf(program.notes, diagnosticJson)},
                           {"kernels", arrayOf(analysis.kernels, kernelJson)},
                           {"suggestions", arrayOf(analysis.suggestions, suggestionJson)}};
    return QJsonDocument(root).toJson().toStdString();
}

} // namespace heddle
