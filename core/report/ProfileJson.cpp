#include "ProfileReport.h"
#include "core/measure/Statistics.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <array>

namespace heddle {

namespace {

constexpr int formatVersion = 1;

QJsonValue jsonOf(const std::string& text)
{
    return QString::fromStdString(text);
}

QJsonValue jsonOf(const std::optional<double>& number)
{
    return number ? QJsonValue(*number) : QJsonValue();
}

QJsonValue jsonOf(const Dim3& shape)
{
    return QJsonArray{qint64(shape[0]), qint64(shape[1]), qint64(shape[2])};
}

QJsonValue jsonOf(const Stall& stall)
{
    return QJsonObject{{"id", jsonOf(stall.id)}, {"words", jsonOf(stall.words)}, {"share", stall.share}};
}

QJsonValue jsonOf(const Roofline& roofline)
{
    constexpr std::array roofs{"dram", "single-precision", "double-precision", "launch"};
    return QJsonObject{{"roof", roofs.at(size_t(roofline.roof))},
                       {"floorMs", roofline.floorMs},
                       {"maxGain", roofline.maxGain},
                       {"flopsPerByte", jsonOf(roofline.flopsPerByte)}};
}

QJsonValue jsonOf(const CounterProblem& problem)
{
    return QJsonObject{{"reason", jsonOf(problem.reason)},
                       {"lacksPermission", problem.lacksPermission},
                       {"remedy", jsonOf(problem.remedy())}};
}

QJsonValue jsonOf(const VariantProfile& variant);
QJsonValue jsonOf(const SiteProfile& site);

template <class Item>
QJsonArray arrayOf(const std::vector<Item>& items)
{
    QJsonArray array;
    for (const Item& item : items)
        array.append(jsonOf(item));
    return array;
}

QJsonObject objectOf(const LaunchFigures& figures)
{
    return {{"globalLoadSectorsPerRequest", jsonOf(figures.globalLoadSectorsPerRequest)},
            {"globalStoreSectorsPerRequest", jsonOf(figures.globalStoreSectorsPerRequest)},
            {"sharedLoadWavefrontsPerRequest", jsonOf(figures.sharedLoadWavefrontsPerRequest)},
            {"sharedStoreWavefrontsPerRequest", jsonOf(figures.sharedStoreWavefrontsPerRequest)},
            {"bankConflicts", jsonOf(figures.bankConflicts)},
            {"l1HitRate", jsonOf(figures.l1HitRate)},
            {"l2HitRate", jsonOf(figures.l2HitRate)},
            {"dramBytes", jsonOf(figures.dramBytes)},
            {"dramBytesPerSecond", jsonOf(figures.dramBytesPerSecond)},
            {"occupancy", jsonOf(figures.occupancy)},
            {"singleFlops", jsonOf(figures.singleFlops)},
            {"doubleFlops", jsonOf(figures.doubleFlops)}};
}

QJsonValue jsonOf(const VariantProfile& variant)
{
    QJsonObject metrics;
    for (const auto& [name, value] : variant.metrics)
        metrics[QString::fromStdString(name)] = value;
    QJsonObject measured = objectOf(variant.measured);
    measured["medianMs"] = medianOf(variant.samplesMs);
    measured["samplesMs"] = arrayOf(variant.samplesMs);
    measured["stalls"] = arrayOf(variant.stalls);
    measured["roofline"] = variant.roofline ? jsonOf(*variant.roofline) : QJsonValue();
    measured["metrics"] = metrics;
    return QJsonObject{{"plan", jsonOf(variant.plan)},   {"grid", jsonOf(variant.grid)},
                       {"block", jsonOf(variant.block)}, {"compiler", QJsonObject{{"registers", variant.registers}}},
                       {"measured", measured},           {"predicted", objectOf(variant.predicted)}};
}

QJsonValue jsonOf(const SiteProfile& site)
{
    return QJsonObject{
        {"kernel", jsonOf(site.kernel)},
        {"line", site.line},
        {"launches", qint64(site.launches)},
        {"measuredTotalMs", site.totalMs},
        {"cache", site.variants.empty() ? QJsonValue() : QJsonValue(site.isCacheWarm ? "warm" : "flushed")},
        {"variants", arrayOf(site.variants)},
        {"notes", arrayOf(site.notes)}};
}

} // namespace

std::string toJson(const ProfileReport& report)
{
    const QJsonObject ceilings{{"copyBytesPerSecond", report.ceilings.copyBytesPerSecond},
                               {"singleFlopsPerSecond", report.ceilings.singleFlopsPerSecond},
                               {"doubleFlopsPerSecond", report.ceilings.doubleFlopsPerSecond},
                               {"emptyLaunchMs", report.ceilings.emptyLaunchMs}};
    const QJsonObject object{{"version", formatVersion},
                             {"file", jsonOf(report.path)},
                             {"device", jsonOf(report.device)},
                             {"measuredCeilings", ceilings},
                             {"counterProblem", report.counterProblem ? jsonOf(*report.counterProblem) : QJsonValue()},
                             {"sites", arrayOf(report.sites)}};
    return QJsonDocument(object).toJson().toStdString();
}

} // namespace heddle
