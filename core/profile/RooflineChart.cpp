#include "RooflineChart.h"

#include "core/measure/Statistics.h"
#include "core/report/Ranking.h"

#include <algorithm>

namespace heddle {

namespace {

void addPoint(RooflineChart& chart, const std::string& plan, double flops, double bytes, double ms)
{
    if (bytes <= 0 || ms <= 0 || chart.peakBytesPerSecond <= 0 || (flops > 0 && chart.peakFlopsPerSecond <= 0))
        return;
    const double seconds = ms / 1000;
    const double leastSeconds =
        std::max(bytes / chart.peakBytesPerSecond, flops > 0 ? flops / chart.peakFlopsPerSecond : 0);
    chart.points.push_back({plan, flops / bytes, flops / seconds, bytes / seconds, leastSeconds / seconds});
}

} // namespace

RooflineChart rooflineChartOf(const SiteReport& site)
{
    RooflineChart chart{site.work.peakFlopsPerSecond, site.work.peakBytesPerSecond};
    for (const Standing& standing : standingsOf(site)) {
        if (standing.timing)
            addPoint(chart, site.variants[standing.variant].plan, site.work.flops, site.work.bytes,
                     standing.timing->medianMs);
    }
    return chart;
}

RooflineChart rooflineChartOf(const SiteProfile& site, const Ceilings& ceilings)
{
    const bool isDouble = std::ranges::any_of(site.variants, [](const VariantProfile& variant) {
        return variant.measured.doubleFlops > variant.measured.singleFlops;
    });
    RooflineChart chart{isDouble ? ceilings.doubleFlopsPerSecond : ceilings.singleFlopsPerSecond,
                        ceilings.copyBytesPerSecond, true};
    for (const VariantProfile& variant : site.variants) {
        const LaunchFigures& counted = variant.measured;
        if (counted.singleFlops && counted.doubleFlops && counted.dramBytes && !variant.samplesMs.empty())
            addPoint(chart, variant.plan, *counted.singleFlops + *counted.doubleFlops, *counted.dramBytes,
                     medianOf(variant.samplesMs));
    }
    return chart;
}

} // namespace heddle
