#include "SiteProfiler.h"

#include "core/measure/Statistics.h"
#include "core/search/SiteSearch.h"

#include <algorithm>
#include <fmt/format.h>

namespace heddle {

namespace {

constexpr double timingMs = 100;
constexpr double minRounds = 3;
constexpr double maxRounds = 21;
// For restoring memory, and for the profiler to start.
constexpr Worker::Seconds deadlineMargin{60};
// Covers every pass, and the patched code that counts flops.
constexpr double countingSlowdown = 1000;

} // namespace

SiteProfiler::SiteProfiler(const CapturedProgram& captured, const Project& project, const ProfileOptions& options,
                           const Ceilings& ceilings, const std::stop_token& stop)
    : m_captured(captured)
    , m_options(options)
    , m_ceilings(ceilings)
    , m_stop(stop)
    , m_predictor(project, captured.toolchain(), captured.gpu())
    , m_pool(captured.toolchain(), project, captured.architecture(), stop)
{
}

SiteProfile SiteProfiler::profile(const Target& target)
{
    SiteProfile site{.kernel = target.kernel().qualifiedName(),
                     .line = target.sites.front()->launch->range.line(),
                     .launches = target.launches,
                     .totalMs = target.totalMs};
    const auto giveUp = [&](const std::string& reason) {
        site.notes.push_back("not replayed: " + reason);
        return site;
    };
    if (target.snapshots.empty())
        return giveUp(target.problem.empty() ? "no launch of it was captured" : target.problem);
    const Snapshot& snapshot = target.snapshots.front();
    VariantBuilder builder(m_pool, draftFor(m_captured.program(), target, *target.sites.front()));
    const Refusable<Variant> original = builder.await({});
    if (!original)
        return giveUp(original.error().reason);

    // Each target gets a fresh worker, so that no time is taken with the profiler loaded.
    ReplayDevice device(m_captured.toolchain(), m_captured.runsCubins(), m_stop);
    Bench bench(device, *original, builder.variables(), snapshot, m_captured.gpu(), m_options.kernelTimeoutSeconds);
    site.isCacheWarm = bench.isCacheWarm();
    std::vector<Subject> subjects;
    subjects.push_back({"", *original, {snapshot.grid, snapshot.block, snapshot.arguments}});
    if (!m_options.plan.empty()) {
        if (const Result<Subject> variant = checkedVariant(builder, bench))
            subjects.push_back(*variant);
        else
            site.notes.push_back(
                fmt::format("{} is not profiled: {}", toString(m_options.plan), variant.error().message));
        std::ranges::copy(bench.notes(), std::back_inserter(site.notes));
    }

    std::vector<Launch> launches;
    launches.reserve(subjects.size());
    for (const Subject& subject : subjects)
        launches.push_back(
            replayOf(device.idOf(subject.variant.binary, builder.variables()), subject.values, snapshot.sharedBytes));
    const LoadSnapshot load{.snapshot = snapshot, .flushesCache = !site.isCacheWarm};
    device.use(load);
    const Result<Timings, WorkerFailure> timings = time(device, launches);
    if (!timings)
        return giveUp(timings.error().message);

    for (size_t index = 0; index < subjects.size(); ++index) {
        const Subject& subject = subjects[index];
        const double ms = medianOf(timings->samplesMs[index]);
        const MetricValues metrics = count(device, launches[index], ms, site.notes);
        const LaunchFigures counted = countedFigures(metrics, ms);
        site.variants.push_back(
            {.plan = subject.plan,
             .grid = subject.values.grid,
             .block = subject.values.block,
             .registers = subject.variant.binary->report.registers,
             .samplesMs = timings->samplesMs[index],
             .metrics = metrics,
             .measured = counted,
             .predicted = m_predictor.predict(subject.variant, index > 0, subject.values, snapshot.sharedBytes),
             .stalls = mainStalls(metrics),
             .roofline = rooflineOf(counted, ms, m_ceilings)});
    }
    return site;
}

Result<SiteProfiler::Subject> SiteProfiler::checkedVariant(VariantBuilder& builder, Bench& bench) const
{
    const Refusable<Variant> variant = builder.await(m_options.plan);
    if (!variant)
        return Error{variant.error().reason};
    if (const Result<Done, Bench::Unfit> calibrated = bench.calibrate(); !calibrated)
        return Error{calibrated.error().reason};
    const std::optional<LaunchValues> values = bench.launchOf(variant->draft);
    if (!values)
        return Error{"for this launch its guards choose the original"};
    for (const Bench::Trial trial : {Bench::Trial::Captured, Bench::Trial::Perturbed}) {
        if (const Result<double, Rejection> checked = bench.check(*variant, trial); !checked)
            return Error{checked.error().reason};
    }
    return Subject{toString(m_options.plan), *variant, *values};
}

Result<Timings, WorkerFailure> SiteProfiler::time(ReplayDevice& device, const std::vector<Launch>& launches) const
{
    // A check warms the kernel up, and shows the worker which memory to restore.
    double roundMs = 0;
    for (const Launch& launch : launches) {
        const auto outcome =
            device.check({.launch = launch}, Worker::Seconds(m_options.kernelTimeoutSeconds) + deadlineMargin);
        if (!outcome)
            return outcome.error();
        roundMs += outcome->ms;
    }
    const auto rounds = uint32_t(std::clamp(timingMs / roundMs, minRounds, maxRounds));
    return device.time({launches, rounds}, Worker::Seconds(2 * rounds * roundMs / 1000) + deadlineMargin);
}

MetricValues SiteProfiler::count(ReplayDevice& device, const Launch& launch, double ms, std::vector<std::string>& notes)
{
    MetricValues values;
    if (m_counterProblem)
        return values;
    for (const auto& [what, metrics] : {std::pair{"counters", hardwareMetrics()}, {"flop counts", flopMetrics()}}) {
        const auto reply =
            device.count({launch, metrics}, Worker::Seconds(ms / 1000 * countingSlowdown) + deadlineMargin);
        const Counts counts = reply ? *reply : Counts{.problem = reply.error().message};
        if (!counts.problem.empty()) {
            if (m_hasCounted)
                notes.push_back(fmt::format("no {}: {}", what, counts.problem));
            else
                m_counterProblem = {counts.problem, counts.lacksPermission};
            break;
        }
        m_hasCounted = true;
        for (size_t index = 0; index < counts.values.size(); ++index) {
            if (counts.values[index])
                values[metrics[index]] = *counts.values[index];
        }
    }
    return values;
}

} // namespace heddle
