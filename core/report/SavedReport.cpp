#include "SavedReport.h"

#include "JsonFields.h"

#include <QDateTime>
#include <QFile>
#include <QJsonDocument>
#include <QtEndian>
#include <charconv>
#include <fmt/format.h>

namespace heddle {

namespace {

constexpr std::string_view signature = "heddle-report ";
constexpr int formatVersion = 1;
constexpr qint64 maxReportBytes = qint64{512} << 20;

const Error damaged{"is damaged or cut off"};

} // namespace

// A key that a file lacks keeps its default, so a new field needs no new version.
namespace json {

void describe(auto& field, Project& project)
{
    field("path", project.path)("text", project.text)("compilerFlags", project.compilerFlags);
    field("nvccFlags", project.nvccFlags)("arguments", project.programArguments);
    field("workingFolder", project.workingFolder);
}

void describe(auto& field, VariantResult& variant)
{
    field("plan", variant.plan)("detail", variant.detail)("samplesMs", variant.samplesMs);
    field("finalist", variant.isFinalist)("registers", variant.registers)("sharedBytes", variant.sharedBytes);
    field("kernelText", variant.kernelText);
    field.choice("verdict", variant.verdict,
                 {"original", "faster", "slower", "same", "unclear", "wrong", "refused", "crashed", "timed out"});
}

void describe(auto& field, RefusalReport& refusal)
{
    field("rewrite", refusal.rewrite)("line", refusal.line)("reason", refusal.reason);
}

void describe(auto& field, RewriteShare& share)
{
    field("step", share.step)("factor", share.factor);
}

void describe(auto& field, LaunchWork& work)
{
    field("bytes", work.bytes)("flops", work.flops);
    field("peakFlopsPerSecond", work.peakFlopsPerSecond)("peakBytesPerSecond", work.peakBytesPerSecond);
}

void describe(auto& field, SiteReport& site)
{
    field("kernel", site.kernel)("line", site.line)("launches", site.launches)("plan", site.plan);
    field("originalMs", site.originalMs)("tunedMs", site.tunedMs)("cacheWarm", site.isCacheWarm);
    field("variants", site.variants)("shares", site.shares)("work", site.work);
    field("refusals", site.refusals)("notes", site.notes)("reorderError", site.reorderError);
}

void describe(auto& field, TuneReport& tune)
{
    field("device", tune.device)("sites", tune.sites)("exportText", tune.exportText);
    field.choice("finalCheck", tune.finalCheck, {"unchanged", "same", "replay-only", "failed"});
    field("finalCheckDetail", tune.finalCheckDetail);
    field("originalKernelMs", tune.originalKernelMs)("tunedKernelMs", tune.tunedKernelMs);
    field("originalElapsedMs", tune.originalElapsedMs)("tunedElapsedMs", tune.tunedElapsedMs);
}

void describe(auto& field, LaunchFigures& figures)
{
    field("globalLoadSectorsPerRequest", figures.globalLoadSectorsPerRequest);
    field("globalStoreSectorsPerRequest", figures.globalStoreSectorsPerRequest);
    field("sharedLoadWavefrontsPerRequest", figures.sharedLoadWavefrontsPerRequest);
    field("sharedStoreWavefrontsPerRequest", figures.sharedStoreWavefrontsPerRequest);
    field("bankConflicts", figures.bankConflicts)("l1HitRate", figures.l1HitRate)("l2HitRate", figures.l2HitRate);
    field("dramBytes", figures.dramBytes)("dramBytesPerSecond", figures.dramBytesPerSecond);
    field("occupancy", figures.occupancy)("singleFlops", figures.singleFlops)("doubleFlops", figures.doubleFlops);
}

void describe(auto& field, Stall& stall)
{
    field("id", stall.id)("words", stall.words)("share", stall.share);
}

void describe(auto& field, Roofline& roofline)
{
    field.choice("roof", roofline.roof, {"dram", "single-precision", "double-precision", "launch"});
    field("floorMs", roofline.floorMs)("maxGain", roofline.maxGain)("flopsPerByte", roofline.flopsPerByte);
}

void describe(auto& field, VariantProfile& variant)
{
    field("plan", variant.plan)("grid", variant.grid)("block", variant.block)("registers", variant.registers);
    field("samplesMs", variant.samplesMs)("metrics", variant.metrics)("measured", variant.measured);
    field("predicted", variant.predicted)("stalls", variant.stalls)("roofline", variant.roofline);
}

void describe(auto& field, SiteProfile& site)
{
    field("kernel", site.kernel)("line", site.line)("launches", site.launches)("totalMs", site.totalMs);
    field("cacheWarm", site.isCacheWarm)("variants", site.variants)("notes", site.notes);
}

void describe(auto& field, CounterProblem& problem)
{
    field("reason", problem.reason)("lacksPermission", problem.lacksPermission);
}

void describe(auto& field, Ceilings& ceilings)
{
    field("singleFlopsPerSecond", ceilings.singleFlopsPerSecond)("doubleFlopsPerSecond", ceilings.doubleFlopsPerSecond);
    field("copyBytesPerSecond", ceilings.copyBytesPerSecond)("emptyLaunchMs", ceilings.emptyLaunchMs);
}

void describe(auto& field, ProfileReport& profile)
{
    field("path", profile.path)("device", profile.device)("ceilings", profile.ceilings)("sites", profile.sites);
    field("counterProblem", profile.counterProblem);
}

void describe(auto& field, SavedReport& report)
{
    field("project", report.project)("tune", report.tune)("profile", report.profile)("measuredAt", report.measuredAt);
}

} // namespace json

SavedReport newReport(Project project, TuneReport tune)
{
    return {.project = std::move(project),
            .tune = std::move(tune),
            .measuredAt = QDateTime::currentDateTimeUtc().toString(Qt::ISODate).toStdString()};
}

std::string encodeReport(const SavedReport& report)
{
    SavedReport copy = report;
    const QByteArray text = QJsonDocument(json::Writer::valueOf(copy).toObject()).toJson(QJsonDocument::Compact);
    return fmt::format("{}{}\n", signature, formatVersion) + qCompress(text).toStdString();
}

Result<SavedReport> decodeReport(std::string_view bytes)
{
    if (!bytes.starts_with(signature))
        return Error{"is not a Heddle report"};
    int version = 0;
    const char* end = std::to_address(bytes.end());
    const char* rest = std::from_chars(bytes.substr(signature.size()).begin(), end, version).ptr;
    if (version > formatVersion)
        return Error{fmt::format("has format version {}, which needs a newer Heddle", version)};
    const QByteArray packed = QByteArray::fromRawData(rest, end - rest).mid(1);
    if (version < 1 || packed.size() <= 4 || qFromBigEndian<quint32>(packed.data()) > maxReportBytes)
        return damaged;

    const QJsonObject object = QJsonDocument::fromJson(qUncompress(packed)).object();
    SavedReport report;
    if (!object.contains("project") || !json::Reader::read(object, report))
        return damaged;
    if (const Status source = checkSource(report.project.text); !source)
        return Error{"its source: " + source.error().message};
    for (size_t index = 0; index < report.tune.sites.size(); ++index) {
        SiteReport& site = report.tune.sites[index];
        for (VariantResult& variant : site.variants)
            std::tie(variant.site, variant.kernel) = std::pair(int(index), site.kernel);
    }
    return report;
}

Result<SavedReport> readReport(const std::string& path)
{
    const Result<std::string> bytes = readFile(path, maxReportBytes);
    if (!bytes)
        return bytes.error();
    Result<SavedReport> report = decodeReport(*bytes);
    if (!report)
        return Error{path + ": " + report.error().message};
    return report;
}

} // namespace heddle
