#include "SiteSearch.h"

#include "core/measure/Statistics.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace heddle {

namespace {

using Trial = Bench::Trial;

constexpr uint32_t warpSize = 32;
// A first run this much slower than the best is not timed again. The margin covers its cold start.
constexpr double clearLossFactor = 1.25;
constexpr double clearLossMarginMs = 0.01;
constexpr double untunedStructureFactor = 2.5;
constexpr size_t maxStructures = 3;
constexpr std::chrono::milliseconds pollInterval{5};
constexpr size_t fastestFinalists = 6;
constexpr double smallerSizeWeight = 0.35;
constexpr double finalMsPerVariant = 40;
constexpr uint32_t minFinalRounds = 3;
constexpr uint32_t maxFinalRounds = 41;
// Blocks narrower than a warp pay only while there are too few threads to give each scheduler a few warps.
constexpr uint64_t maxNarrowBlocksPerMultiprocessor = 32;

/// A long launch varies little, and costs much of the budget.
uint32_t screeningRoundsFor(double ms)
{
    return ms > longLaunchMs ? 1 : 3;
}

double threadsOf(const Dim3& grid, const Dim3& block)
{
    return double(volumeOf(grid)) * double(volumeOf(block));
}

} // namespace

Draft draftFor(const Program& program, const Target& target, const LaunchSite& site)
{
    if (target.snapshots.empty())
        return {program, site};
    const Snapshot& launch = target.snapshots.front();
    return {program, site, evidenceFromCapture(*site.kernel, launch.block, launch.arguments)};
}

SiteSearch::SiteSearch(const SearchContext& context, const Target& target, SiteReport& report, int siteIndex)
    : m_context(context)
    , m_target(target)
    , m_report(report)
    , m_siteIndex(siteIndex)
    , m_builder(context.pool, draftFor(context.program, target, *target.sites.front()))
    , m_space(m_builder, context.options.onlyRewrites)
{
}

std::vector<Draft> SiteSearch::run(Clock::duration budget)
{
    if (!calibrate())
        return {};
    explore(budget);
    if (m_tried.size() == 1)
        m_report.notes.emplace_back("not tuned: no plan's guards hold for the captured launch; its pointers may share "
                                    "an allocation, or its threads race on an axis that it ignores");
    const std::optional<Plan> winner = decide(chooseFinalists());
    if (!winner)
        return {};

    std::vector<Draft> drafts{m_builder.await(*winner)->draft};
    for (auto site = m_target.sites.begin() + 1; site != m_target.sites.end(); ++site) {
        if (const Refusable<Variant> variant =
                VariantBuilder(m_context.pool, draftFor(m_context.program, m_target, **site)).await(*winner))
            drafts.push_back(variant->draft);
    }
    m_report.plan = toString(*winner);
    return drafts;
}

bool SiteSearch::calibrate()
{
    const Refusable<Variant> original = m_builder.await({});
    if (!original) {
        m_report.notes.push_back("not tuned: " + original.error().reason);
        return false;
    }
    // The first bench is calibrated last, so that its data stays on the device for the search.
    std::string problem;
    for (const Snapshot& snapshot : std::vector(m_target.snapshots.rbegin(), m_target.snapshots.rend())) {
        Bench& bench = m_benches.emplace_front(m_context.device, *original, m_builder.variables(), snapshot,
                                               m_context.gpu, m_context.options.kernelTimeoutSeconds);
        const Result<Done, Bench::Unfit> calibrated = bench.calibrate();
        if (calibrated)
            continue;
        m_benches.pop_front();
        problem = calibrated.error().reason;
        if (!calibrated.error().isOnlyThisLaunch) {
            m_benches.clear();
            break;
        }
    }
    const Result<Timings, Rejection> timings = m_benches.empty()
        ? Rejection{.reason = problem}
        : m_benches.front().time({&*original}, screeningRoundsFor(m_benches.front().originalMs()));
    if (!timings) {
        m_report.notes.push_back("not tuned: " + timings.error().reason);
        return false;
    }
    std::ranges::copy(m_benches.front().notes(), std::back_inserter(m_report.notes));
    m_report.isCacheWarm = m_benches.front().isCacheWarm();
    m_originalSamples = timings->samplesMs.front();
    m_passed.push_back({{}, *original, medianOf(m_originalSamples)});
    m_tried.insert("");
    record({},
           {.verdict = Verdict::Original,
            .samplesMs = m_originalSamples,
            .registers = original->binary->report.registers});
    return true;
}

void SiteSearch::explore(Clock::duration budget)
{
    const Clock::time_point start = Clock::now();
    screen(m_space.seeds(), start + budget / 2);
    std::set<std::string> expanded;
    while (Clock::now() < start + budget && !m_context.stop.stop_requested()) {
        const std::optional<Plan> next = nextToExpand(expanded);
        if (!next)
            break;
        expanded.insert(toString(*next));
        // No one plan's neighbours take all the time that is left.
        screen(m_space.neighbours(*next), std::min(start + budget, Clock::now() + budget / 3));
    }
    m_searchTime = Clock::now() - start;
}

/// The fastest plan; else the fastest of another structure that is not far behind, which may overtake it once tuned.
std::optional<Plan> SiteSearch::nextToExpand(const std::set<std::string>& expanded)
{
    std::set<std::string> structures;
    for (const Entry& entry : m_passed) {
        const std::string structure = PlanSpace::structureOf(entry.plan);
        const bool isUntuned = !m_tunedStructures.contains(structure);
        const double allowedFactor = isUntuned ? untunedStructureFactor : clearLossFactor;
        if (!structures.insert(structure).second || structures.size() > maxStructures
            || entry.ms > m_passed.front().ms * allowedFactor)
            continue;
        // A gain within the noise is no reason for another round.
        double& lastMs =
            m_tunedStructures.try_emplace(structure, std::numeric_limits<double>::infinity()).first->second;
        if (!expanded.contains(toString(entry.plan)) && entry.ms < lastMs * (1 - noticeableShare)) {
            lastMs = entry.ms;
            return entry.plan;
        }
    }
    return std::nullopt;
}

bool SiteSearch::isWorthTrying(const Plan& plan)
{
    const Refusable<Draft>& draft = m_builder.draftOf(plan);
    if (!draft || m_tried.contains(toString(plan)))
        return false;
    const std::optional<LaunchValues> launch = m_benches.front().launchOf(*draft);
    if (!launch || !draft->mapping)
        return launch.has_value();
    const bool isNarrow = volumeOf(launch->block) < warpSize;
    const double capacity = threadsOf(launch->grid, launch->block) * double(volumeOf(draft->mapping->items));
    const bool isMostlyIdle =
        capacity > 2 * std::max(launch->logicalThreads, 1.0 * warpSize) && volumeOf(launch->block) > warpSize;
    return !isMostlyIdle
        && !(isNarrow && volumeOf(launch->grid) > maxNarrowBlocksPerMultiprocessor * m_context.gpu.multiprocessors);
}

void SiteSearch::screen(const std::vector<Plan>& plans, Clock::time_point deadline)
{
    // However small the budget, one plan gets its turn.
    const auto isOver = [&] {
        return m_context.stop.stop_requested() || (Clock::now() > deadline && m_tried.size() > 1);
    };
    std::list<Plan> waiting;
    for (const Plan& plan : plans) {
        if (!isOver() && isWorthTrying(plan)) {
            m_builder.request(plan);
            waiting.push_back(plan);
        }
    }
    while (!waiting.empty() && !isOver()) {
        m_context.tick();
        const auto ready = std::ranges::find_if(waiting, [&](const Plan& plan) { return m_builder.isReady(plan, {}); });
        if (ready == waiting.end()) {
            m_builder.isReady(waiting.front(), pollInterval);
            continue;
        }
        screenOne(*ready);
        waiting.erase(ready);
    }
    m_builder.dropWaiting();
}

void SiteSearch::screenOne(const Plan& plan)
{
    if (!m_tried.insert(toString(plan)).second)
        return;
    const Refusable<Variant> variant = m_builder.await(plan);
    if (!variant)
        return record(plan, {.verdict = Verdict::Refused, .detail = variant.error().reason});

    Bench& bench = m_benches.front();
    const auto reject = [&](const Rejection& rejection) {
        record(plan, {.verdict = rejection.verdict, .detail = rejection.reason});
    };
    const Result<double, Rejection> first = bench.check(*variant, Trial::Captured);
    if (!first)
        return reject(first.error());
    std::vector<double> samples{*first};
    if (*first <= m_passed.front().ms * clearLossFactor + clearLossMarginMs) {
        const Result<double, Rejection> perturbed = bench.check(*variant, Trial::Perturbed);
        const Result<Timings, Rejection> timings =
            perturbed ? bench.time({&*variant}, screeningRoundsFor(*first)) : perturbed.error();
        if (!timings)
            return reject(timings.error());
        samples = timings->samplesMs.front();
    }
    const double ms = medianOf(samples);
    m_passed.insert(std::ranges::upper_bound(m_passed, ms, {}, &Entry::ms), {plan, *variant, ms});
    record(plan,
           {.verdict = compareTimes(samples, m_originalSamples),
            .samplesMs = samples,
            .registers = variant->binary->report.registers});
}

/// The original, the fastest plans, and the fastest of each smaller number of steps, in case it ties.
std::vector<SiteSearch::Entry> SiteSearch::chooseFinalists()
{
    std::vector<Plan> simpler = m_space.simplifications(m_passed.front().plan);
    std::erase_if(simpler, [&](const Plan& plan) { return !isWorthTrying(plan); });
    for (const Plan& plan : simpler)
        m_builder.request(plan);
    for (const Plan& plan : simpler)
        screenOne(plan);

    std::vector<Entry> finalists{*std::ranges::find(m_passed, Plan(), &Entry::plan)};
    std::set<std::string> structures;
    size_t fewestSteps = allRewrites().size() + 1;
    for (const Entry& entry : m_passed) {
        if (entry.plan.empty() || entry.ms > m_passed.front().ms * clearLossFactor)
            break;
        if (structures.insert(PlanSpace::structureOf(entry.plan)).second || finalists.size() <= fastestFinalists
            || entry.plan.size() < fewestSteps)
            finalists.push_back(entry);
        fewestSteps = std::min(fewestSteps, entry.plan.size());
    }
    return finalists;
}

std::optional<Plan> SiteSearch::decide(std::vector<Entry> finalists)
{
    // A finalist's time is its time on each captured launch, relative to the original's and weighted by the time that
    // launch stands for in the program.
    std::map<std::string, double> weightedMs;
    std::map<std::string, std::vector<double>> mainSamples;
    std::set<std::string> losesWhenSmaller;
    for (Bench& bench : m_benches) {
        std::erase_if(finalists, [&](const Entry& entry) {
            for (const Trial trial : {Trial::Captured, Trial::Perturbed, Trial::Ragged}) {
                if (const auto checked = entry.plan.empty() ? 0.0 : bench.check(entry.variant, trial); !checked) {
                    record(entry.plan,
                           {.verdict = checked.error().verdict, .detail = checked.error().reason, .isFinalist = true});
                    return true;
                }
            }
            return false;
        });
        if (finalists.size() < 2)
            return std::nullopt;
        std::vector<const Variant*> variants;
        std::ranges::transform(finalists, std::back_inserter(variants),
                               [](const Entry& entry) { return &entry.variant; });
        const auto rounds =
            uint32_t(std::clamp<double>(finalMsPerVariant / bench.originalMs(), minFinalRounds, maxFinalRounds));
        const Result<Timings, Rejection> timings = bench.time(variants, rounds);
        // The program will also run at other sizes, where a gain that hangs on this one is lost.
        const Result<Timings, Rejection> smaller =
            timings && bench.canRun(Trial::Ragged) ? bench.time(variants, rounds, Trial::Ragged) : timings;
        if (!smaller) {
            m_report.notes.push_back("the finalists could not be timed: " + smaller.error().reason);
            return std::nullopt;
        }
        for (size_t index = 0; index < finalists.size(); ++index) {
            const std::string name = toString(finalists[index].plan);
            const std::vector<double>& samples = timings->samplesMs[index];
            const double share = medianOf(samples) / medianOf(timings->samplesMs.front());
            const double smallerShare = medianOf(smaller->samplesMs[index]) / medianOf(smaller->samplesMs.front());
            weightedMs[name] += bench.snapshot().representedMs * std::lerp(share, smallerShare, smallerSizeWeight);
            if (smallerShare > 1 && &bench == &m_benches.front())
                losesWhenSmaller.insert(name);
            mainSamples.try_emplace(name, samples);
        }
    }

    std::vector<Entry> winners;
    for (Entry& entry : finalists) {
        const std::string name = toString(entry.plan);
        const Verdict verdict =
            entry.plan.empty() ? Verdict::Original : compareTimes(mainSamples[name], mainSamples[""]);
        record(entry.plan,
               {.verdict = verdict,
                .samplesMs = mainSamples[name],
                .isFinalist = true,
                .registers = entry.variant.binary->report.registers});
        entry.ms = weightedMs[name];
        if (verdict == Verdict::Faster && !losesWhenSmaller.contains(name)
            && entry.ms < weightedMs[""] * (1 - noticeableShare))
            winners.push_back(entry);
    }
    if (winners.empty())
        return std::nullopt;
    const double fastestMs = std::ranges::min(winners, {}, &Entry::ms).ms;
    return std::ranges::min(winners, {},
                            [&](const Entry& entry) {
                                return std::tuple(entry.ms > fastestMs * (1 + noticeableShare), entry.plan.size(),
                                                  entry.ms);
                            })
        .plan;
}

void SiteSearch::record(const Plan& plan, VariantResult result)
{
    if (m_context.stop.stop_requested())
        return;
    result.kernel = m_report.kernel;
    result.plan = toString(plan);
    const auto earlier = std::ranges::find(m_report.variants, result.plan, &VariantResult::plan);
    VariantResult& kept = earlier == m_report.variants.end() ? m_report.variants.emplace_back() : *earlier;
    kept = std::move(result);
    kept.site = m_siteIndex;
    m_context.measured(kept);
}

} // namespace heddle
