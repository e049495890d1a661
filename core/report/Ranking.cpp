#include "Ranking.h"

#include "AnalysisWords.h"
#include "analysis/rewrites/Rewrite.h"
#include "core/analyze/AnalyzeArguments.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace heddle {

namespace {

std::optional<Timing> timingOf(const VariantResult& variant)
{
    constexpr std::array failures{Verdict::Wrong, Verdict::Refused, Verdict::Crashed, Verdict::TimedOut};
    if (variant.samplesMs.empty() || std::ranges::contains(failures, variant.verdict))
        return std::nullopt;
    const auto [minMs, maxMs] = std::ranges::minmax(variant.samplesMs);
    const double medianMs = variant.medianMs();
    return medianMs > 0 ? std::optional(Timing{medianMs, minMs, maxMs}) : std::nullopt;
}

std::optional<Dim3> blockShapeIn(std::string_view plan)
{
    const std::string prefix = std::string(launchShape.id) + '=';
    for (const std::string_view step : split(plan, ',')) {
        if (step.starts_with(prefix))
            return parseShape(step.substr(prefix.size()));
    }
    return std::nullopt;
}

} // namespace

const VariantResult* findVariant(const SiteReport& site, const std::string& plan)
{
    const auto found = std::ranges::find(site.variants, plan, &VariantResult::plan);
    return found == site.variants.end() ? nullptr : &*found;
}

std::vector<Standing> standingsOf(const SiteReport& site)
{
    const VariantResult* original = findVariant(site, {});
    const std::optional<Timing> baseline = original ? timingOf(*original) : std::nullopt;
    std::vector<Standing> standings;
    for (const VariantResult& variant : site.variants) {
        Standing standing{standings.size(), timingOf(variant)};
        if (baseline && standing.timing)
            standing.speedup = baseline->medianMs / standing.timing->medianMs;
        standings.push_back(standing);
    }
    std::ranges::stable_sort(standings, {}, [](const Standing& standing) {
        return standing.timing ? standing.timing->medianMs : std::numeric_limits<double>::infinity();
    });
    return standings;
}

std::vector<std::pair<Dim3, Standing>> bestByBlockShape(const SiteReport& site, const std::vector<Standing>& standings)
{
    std::vector<std::pair<Dim3, Standing>> best;
    std::set<std::pair<uint32_t, uint32_t>> seen;
    for (const Standing& standing : standings) {
        const std::optional<Dim3> shape = blockShapeIn(site.variants[standing.variant].plan);
        if (standing.speedup && shape && seen.emplace((*shape)[0], (*shape)[1]).second)
            best.emplace_back(*shape, standing);
    }
    return best;
}

QString formatMs(double ms)
{
    const int decimals = ms > 0 ? std::clamp(2 - int(std::floor(std::log10(ms))), 0, 6) : 0;
    return QString::number(ms, 'f', decimals) + " ms";
}

QString formatGain(double factor)
{
    return QString::number(factor, 'f', factor < 10 ? 2 : 1) + "×";
}

QString formatCount(double count)
{
    constexpr std::array words{"", " thousand", " million", " billion", " trillion"};
    size_t word = 0;
    for (count = std::round(count); count >= 999.5 && word + 1 < words.size(); ++word)
        count /= 1000;
    return QString::number(count, 'g', 3) + words[word];
}

QString nameOf(const VariantResult& variant)
{
    return variant.plan.empty() ? "original" : fromSource(variant.plan);
}

QString nameOfLaunch(const std::string& kernel, int line)
{
    return line > 0 ? fromSource(kernel) + ", line " + QString::number(line) : fromSource(kernel);
}

QString summaryOf(const TuneReport& report)
{
    QString times = formatMs(report.originalKernelMs);
    const bool isChecked = report.finalCheck != FinalCheck::Unchanged && report.finalCheck != FinalCheck::Failed;
    if (isChecked && report.tunedKernelMs > 0) {
        times =
            QString("%1 before, %2 after (%3)")
                .arg(times, formatMs(report.tunedKernelMs), formatGain(report.originalKernelMs / report.tunedKernelMs));
    }
    // A compiler's output may follow the first line.
    QString summary =
        QString("Time in kernels: %1. %2").arg(times, fromSource(report.finalCheckDetail).section('\n', 0, 0));
    std::optional<double> error;
    for (const SiteReport& site : report.sites)
        error = std::max(error, site.reorderError);
    if (error)
        summary += QString(" Reordered: results differ by at most %1, relative.").arg(*error, 0, 'g', 2);
    return summary;
}

QString changesBetween(const VariantResult& original, const VariantResult& variant)
{
    QStringList changes;
    const std::optional<Timing> before = timingOf(original);
    if (const std::optional<Timing> after = timingOf(variant); before && after) {
        changes << QString("Measured: %1 → %2 (%3)")
                       .arg(formatMs(before->medianMs), formatMs(after->medianMs),
                            formatGain(before->medianMs / after->medianMs));
    } else {
        changes << fromSource(toString(variant.verdict) + ": " + variant.detail).section('\n', 0, 0);
    }
    if (original.registers > 0 && variant.registers > 0) {
        changes << QString("From the compiler: %1 → %2 registers, %3 → %4 B shared")
                       .arg(original.registers)
                       .arg(variant.registers)
                       .arg(original.sharedBytes)
                       .arg(variant.sharedBytes);
    }
    return changes.join(". ") + '.';
}

Table siteTable(const TuneReport& report)
{
    Table table{{"Kernel", "Line", "Launches", "Original (ms)", "Tuned (ms)", "Speedup", "Plan"}};
    for (const SiteReport& site : report.sites) {
        table.rows << QVariantList{fromSource(site.kernel),
                                   site.line > 0 ? site.line : QVariant(),
                                   qint64(site.launches),
                                   site.originalMs,
                                   site.tunedMs,
                                   site.tunedMs > 0 ? site.originalMs / site.tunedMs : QVariant(),
                                   site.plan.empty() ? QString("unchanged") : fromSource(site.plan)};
    }
    return table;
}

Table variantTable(const std::vector<SiteReport>& sites, const std::string& device)
{
    Table table{{"Kernel", "Line", "Plan", "Verdict", "Median (ms)", "Least (ms)", "Greatest (ms)", "Speedup",
                 "Registers", "Shared (B)", "Detail", "Device"}};
    for (const SiteReport& site : sites) {
        for (const auto& [index, timing, speedup] : standingsOf(site)) {
            const VariantResult& variant = site.variants[index];
            const bool isCompiled = variant.registers > 0;
            table.rows << QVariantList{fromSource(site.kernel),
                                       site.line > 0 ? site.line : QVariant(),
                                       nameOf(variant),
                                       fromSource(toString(variant.verdict)),
                                       timing ? timing->medianMs : QVariant(),
                                       timing ? timing->minMs : QVariant(),
                                       timing ? timing->maxMs : QVariant(),
                                       speedup ? *speedup : QVariant(),
                                       isCompiled ? variant.registers : QVariant(),
                                       isCompiled ? qint64(variant.sharedBytes) : QVariant(),
                                       fromSource(variant.detail),
                                       fromSource(device)};
        }
    }
    return table;
}

} // namespace heddle
