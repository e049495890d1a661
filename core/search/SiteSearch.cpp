#include "SiteSearch.h"

#include "GpuRig.h"
#include "PlanSearch.h"

#include <algorithm>

namespace heddle {

namespace {

LaunchWork workOf(CostModel& model, const Draft& original)
{
    const LeastWork least = model.leastWork(original);
    return {.bytes = least.bytes,
            .flops = least.flops,
            .peakFlopsPerSecond = peakFlopsPerSecond(model.device(), least.isDouble),
            .peakBytesPerSecond = model.device().memoryBytesPerSecond};
}

} // namespace

Draft draftFor(const Program& program, const Target& target, const LaunchSite& site)
{
    if (target.snapshots.empty())
        return {program, site, {}};
    const Snapshot& launch = target.snapshots.front();
    return {program, site, evidenceFromCapture(*site.kernel, launch.block, launch.arguments)};
}

SiteOutcome searchSite(const SearchContext& context, const Target& target, double budgetSeconds, SiteReport& report,
                       int siteIndex)
{
    VariantBuilder builder(context.pool, draftFor(context.program, target, *target.sites.front()));
    const Refusable<Variant> original = builder.await({});
    if (!original) {
        report.notes.push_back("not tuned: " + original.error().reason);
        return {};
    }
    const Draft& unchanged = *builder.drafts().of({});
    const Snapshot& launch = target.snapshots.front();
    CostModel model(liveDevice(context.gpu),
                    launchFromCapture(unchanged, launch.grid, launch.block, launch.sharedBytes));
    PlanSpace space(builder.drafts(), model, context.rewrites);
    GpuRig rig(context, target, builder, *original);
    PlanSearch search(rig, space, budgetSeconds);
    if (const Status calibrated = rig.calibrate(); !calibrated) {
        report.notes.push_back("not tuned: " + calibrated.error().message);
        return {};
    }
    const Bench& bench = rig.firstBench();
    std::ranges::copy(bench.notes(), std::back_inserter(report.notes));
    report.isCacheWarm = bench.isCacheWarm();
    // The model describes the first launch, which may have been found unfit.
    if (bench.snapshot().file == launch.file)
        report.work = workOf(model, unchanged);

    // Of less data, L2 holds too large a part for the memory's bandwidth to be a limit.
    const bool hasFloor = report.work.bytes > 2 * double(context.gpu.l2Bytes) && report.work.peakBytesPerSecond > 0;
    const std::optional<Winner> winner = search.run(
        hasFloor ? report.work.bytes / report.work.peakBytesPerSecond * 1000 : 0, siteIndex, report, context.measured);
    SiteOutcome outcome{.searchSeconds = search.spentSeconds()};
    if (!winner)
        return outcome;

    outcome.gain = winner->originalMs / winner->ms;
    outcome.drafts.push_back(builder.await(winner->plan)->draft);
    for (auto site = target.sites.begin() + 1; site != target.sites.end(); ++site) {
        if (const Refusable<Variant> variant =
                VariantBuilder(context.pool, draftFor(context.program, target, **site)).await(winner->plan))
            outcome.drafts.push_back(variant->draft);
    }
    return outcome;
}

} // namespace heddle
