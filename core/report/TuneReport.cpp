#include "TuneReport.h"

#include "core/measure/Statistics.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <algorithm>
#include <fmt/format.h>
#include <map>

namespace heddle {

namespace {

constexpr int formatVersion = 1;

QString text(const std::string& bytes)
{
    return QString::fromStdString(bytes);
}

template <class Item, class Convert>
QJsonArray arrayOf(const std::vector<Item>& items, Convert convert)
{
    QJsonArray array;
    for (const Item& item : items)
        array.append(convert(item));
    return array;
}

QJsonObject toObject(const VariantResult& variant)
{
    return {{"plan", text(variant.plan)},
            {"verdict", text(toString(variant.verdict))},
            {"detail", text(variant.detail)},
            {"finalist", variant.isFinalist},
            {"registers", variant.registers > 0 ? QJsonValue(variant.registers) : QJsonValue()},
            {"sharedBytes", variant.registers > 0 ? QJsonValue(qint64(variant.sharedBytes)) : QJsonValue()},
            {"medianMs", variant.samplesMs.empty() ? QJsonValue() : QJsonValue(variant.medianMs())},
            {"samplesMs", arrayOf(variant.samplesMs, std::identity())}};
}

QJsonObject toObject(const SiteReport& site)
{
    const auto refusal = [](const RefusalReport& one) {
        return QJsonObject{{"rewrite", text(one.rewrite)}, {"line", one.line}, {"reason", text(one.reason)}};
    };
    const auto share = [](const RewriteShare& one) {
        return QJsonObject{{"step", text(one.step)}, {"factor", one.factor}};
    };
    const auto known = [](double value) { return value > 0 ? QJsonValue(value) : QJsonValue(); };
    const QJsonObject work{{"bytes", known(site.work.bytes)},
                           {"flops", known(site.work.flops)},
                           {"peakBytesPerSecond", known(site.work.peakBytesPerSecond)},
                           {"peakFlopsPerSecond", known(site.work.peakFlopsPerSecond)}};
    return {{"kernel", text(site.kernel)},
            {"line", site.line},
            {"launches", qint64(site.launches)},
            {"plan", text(site.plan)},
            {"originalMs", site.originalMs},
            {"tunedMs", site.tunedMs},
            {"cache", site.variants.empty() ? QJsonValue() : QJsonValue(site.isCacheWarm ? "warm" : "flushed")},
            {"variants", arrayOf(site.variants, [](const VariantResult& variant) { return toObject(variant); })},
            {"shares", arrayOf(site.shares, share)},
            {"predictedWork", work},
            {"reorderError", site.reorderError ? QJsonValue(*site.reorderError) : QJsonValue()},
            {"refusals", arrayOf(site.refusals, refusal)},
            {"notes", arrayOf(site.notes, text)}};
}

std::string detailsOf(const SiteReport& site)
{
    std::string details;
    if (site.variants.size() > 1) {
        std::map<Verdict, int> counts;
        for (auto variant = site.variants.begin() + 1; variant != site.variants.end(); ++variant)
            ++counts[variant->verdict];
        std::vector<std::string> parts;
        parts.reserve(counts.size());
        for (const auto& [verdict, count] : counts)
            parts.push_back(fmt::format("{} {}", count, toString(verdict)));
        details += fmt::format("  {} variants, replayed with L2 {}: {}\n", site.variants.size() - 1,
                               site.isCacheWarm ? "warm" : "flushed", fmt::join(parts, ", "));
    }
    if (!site.shares.empty())
        details += "  gain of each step on top of those before it, measured in replays:\n";
    for (const RewriteShare& share : site.shares)
        details += fmt::format("  {:>8.2f}x  {}\n", share.factor, share.step);
    if (site.reorderError)
        details +=
            fmt::format("  reordered: results differ from the original's by at most {:.2g}, relative, measured\n",
                        *site.reorderError);
    for (const std::string& note : site.notes)
        details += fmt::format("  {}\n", note);
    // One obstacle often blocks several rewrites.
    std::map<std::pair<int, std::string>, std::vector<std::string>> blocked;
    for (const RefusalReport& refusal : site.refusals)
        blocked[{refusal.line, refusal.reason}].push_back(refusal.rewrite);
    for (const auto& [obstacle, rewrites] : blocked)
        details += fmt::format("  no {}: {} (line {})\n", fmt::join(rewrites, ", "), obstacle.second, obstacle.first);
    return details.empty() ? details : fmt::format("{}, line {}\n{}\n", site.kernel, site.line, details);
}

} // namespace

std::string toString(Verdict verdict)
{
    constexpr std::array names{"original", "faster",  "slower",  "same",     "unclear",
                               "wrong",    "refused", "crashed", "timed out"};
    return names.at(size_t(verdict));
}

double VariantResult::medianMs() const
{
    return medianOf(samplesMs);
}

std::string toText(const TuneReport& report)
{
    std::string result;
    size_t width = std::string_view("all kernels").size();
    for (const SiteReport& site : report.sites) {
        result += detailsOf(site);
        width = std::max(width, site.kernel.size());
    }
    const auto row = [&](std::string_view name, const std::string& line, const std::string& launches, double before,
                         double after, std::string_view plan) {
        result += fmt::format("{:<{}} {:>5} {:>9} {:>12.4f} {:>10.4f} {:>7.2f}x{}{}\n", name, width, line, launches,
                              before, after, after > 0 ? before / after : 1, plan.empty() ? "" : "  ", plan);
    };
    result += fmt::format("Measured in the program, on {}:\n", report.device);
    result += fmt::format("{:<{}} {:>5} {:>9} {:>12} {:>10} {:>8}  plan\n", "kernel", width, "line", "launches",
                          "original ms", "tuned ms", "gain");
    for (const SiteReport& site : report.sites)
        row(site.kernel, std::to_string(site.line), std::to_string(site.launches), site.originalMs, site.tunedMs,
            site.plan.empty() ? "unchanged" : site.plan);
    row("all kernels", "", "", report.originalKernelMs, report.tunedKernelMs, "");
    result += fmt::format("Elapsed: {:.2f} s before, {:.2f} s after.\n", report.originalElapsedMs / 1000,
                          report.tunedElapsedMs / 1000);
    return result + report.finalCheckDetail + "\n";
}

std::string toJson(const TuneReport& report)
{
    constexpr std::array checks{"unchanged", "same", "replay-only", "failed"};
    const QJsonObject object{{"version", formatVersion},
                             {"device", text(report.device)},
                             {"originalKernelMs", report.originalKernelMs},
                             {"tunedKernelMs", report.tunedKernelMs},
                             {"originalElapsedMs", report.originalElapsedMs},
                             {"tunedElapsedMs", report.tunedElapsedMs},
                             {"finalCheck", checks.at(size_t(report.finalCheck))},
                             {"finalCheckDetail", text(report.finalCheckDetail)},
                             {"sites", arrayOf(report.sites, [](const SiteReport& site) { return toObject(site); })}};
    return QJsonDocument(object).toJson().toStdString();
}

} // namespace heddle
