#include "Bench.h"

#include "Perturbation.h"

#include <algorithm>
#include <cmath>
#include <fmt/format.h>
#include <limits>

namespace heddle {

namespace {

constexpr int selfChecks = 3;
constexpr double raggedShare = 0.7;
// A few runs see only part of the original's spread.
constexpr double spreadMargin = 2;
// A variant gets this many times the original's time, and a margin that covers the check and all short kernels.
constexpr double slowestFactor = 4;
constexpr double deadlineMarginSeconds = 3;

Rejection rejectionFor(const WorkerFailure& failure)
{
    switch (failure.kind) {
    case WorkerFailure::Kind::Refused:
        return {Verdict::Refused, "it cannot be launched: " + failure.message};
    case WorkerFailure::Kind::TimedOut:
        return {Verdict::TimedOut, failure.message};
    default:
        return {Verdict::Crashed, failure.message};
    }
}

} // namespace

Launch replayOf(uint32_t kernel, const LaunchValues& values, uint32_t sharedBytes)
{
    Launch launch{kernel, values.grid, values.block, sharedBytes, values.arguments};
    for (const TableCopy& table : values.tables)
        launch.fills.push_back({table.symbol, table.offset, table.source, table.bytes});
    return launch;
}

double relativeErrorOf(const Outcome::OfRegion& region)
{
    if (region.distance == 0)
        return 0;
    return region.magnitude > 0 ? region.distance / region.magnitude : std::numeric_limits<double>::infinity();
}

bool hasFloatingAtomics(const Function& kernel)
{
    return std::ranges::any_of(deriveFacts(kernel, kernel.body).accesses, [](const Access& access) {
        return access.kind == Access::Kind::Atomic && !access.type->isIntegral();
    });
}

Bench::Bench(ReplayDevice& device, Variant original, std::vector<VariablePtr> variables, const Snapshot& snapshot,
             const DeviceProperties& gpu, double kernelTimeoutSeconds)
    : m_device(device)
    , m_original(std::move(original))
    , m_variables(std::move(variables))
    , m_load{snapshot}
    , m_kernelTimeoutSeconds(kernelTimeoutSeconds)
{
    // Data that fits L2 is there in the program too, since copies and earlier kernels leave it there.
    uint64_t bytes = 0;
    for (const Region& region : snapshot.regions)
        bytes += region.bytes;
    m_load.flushesCache = bytes > uint64_t(gpu.l2Bytes);
}

Result<Done, Bench::Unfit> Bench::calibrate()
{
    const Function& kernel = *m_original.draft.kernel;
    const auto hasSize = [](const VariablePtr& parameter, const std::string& bytes) {
        return size_t(parameter->type->bytes) == bytes.size();
    };
    if (!std::ranges::equal(kernel.parameters, snapshot().arguments, hasSize))
        return Unfit{"nvcc and the front end disagree on the size of its arguments"};
    m_load.floats = floatFieldsOf(kernel, snapshot());

    for (const Trial trial : {Trial::Captured, Trial::Perturbed, Trial::Ragged}) {
        Result<Expectation> expectation = expectationFor(trial);
        if (expectation)
            m_expected[trial] = std::move(*expectation);
        else if (trial == Trial::Captured)
            return Unfit{expectation.error().message};
        else if (trial == Trial::Perturbed)
            m_notes.push_back("checked on the captured data only, since with perturbed data "
                              + expectation.error().message);
        if (!m_expected.contains(trial))
            break;
    }
    const Outcome& captured = m_expected[Trial::Captured].outcome;
    const Outcome& perturbed = m_expected.contains(Trial::Perturbed) ? m_expected[Trial::Perturbed].outcome : captured;
    const auto changesMemory = [](const Outcome& outcome) {
        return std::ranges::any_of(outcome.regions, &Outcome::OfRegion::isChanged);
    };
    if (!changesMemory(captured) && !changesMemory(perturbed))
        return Unfit{"the captured launch changes no memory, so a wrong variant would look right", true};
    noteWeakResults(captured);
    return Done{};
}

/// A tolerance applies to numbers only, so other data beside them must not vary.
bool Bench::holdsOnlyFloats(size_t region) const
{
    double share = 0;
    for (const FloatField& field : m_load.floats)
        share += field.region == region ? double(field.bytes) / double(field.stride) : 0;
    return share > 0.999;
}

Result<Bench::Expectation> Bench::expectationFor(Trial trial)
{
    m_device.use(m_load);
    Check request{.launch = replayOf(m_original, trial), .perturbs = trial != Trial::Captured, .inspects = true};
    const Worker::Seconds deadline =
        trial == Trial::Captured ? Worker::Seconds(2 * m_kernelTimeoutSeconds + deadlineMarginSeconds) : deadlineFor(2);
    const auto first = m_device.check(request, deadline);
    if (!first)
        return Error{"the original fails when it is replayed: " + first.error().message};

    Expectation expectation{*first, std::vector<double>(first->regions.size())};
    const bool mayVary = hasFloatingAtomics(*m_original.draft.kernel);
    request.inspects = false;
    if (mayVary)
        request.reference = request.launch;
    for (int run = 0; run < ((trial == Trial::Captured && first->ms < longLaunchMs) || mayVary ? selfChecks : 1);
         ++run) {
        const auto again = m_device.check(request, deadline);
        if (!again)
            return Error{"the original fails when it is replayed: " + again.error().message};
        for (size_t index = 0; index < again->regions.size(); ++index) {
            const Outcome::OfRegion& region = again->regions[index];
            if (region.hash != first->regions[index].hash && !(mayVary && holdsOnlyFloats(index)))
                return Error{
                    "the original gives other results each time it runs, so its threads race or read the clock"};
            expectation.tolerances[index] = std::max(expectation.tolerances[index], spreadMargin * region.distance);
        }
        if (trial == Trial::Captured)
            m_originalMs = again->ms;
    }
    return expectation;
}

void Bench::noteWeakResults(const Outcome& outcome)
{
    std::set<std::string> notes;
    for (size_t index = 0; index < outcome.regions.size(); ++index) {
        const Outcome::OfRegion& region = outcome.regions[index];
        if (region.isChanged && region.nanCount > 0)
            notes.insert("the original's results hold NaN");
        if (const double tolerance = m_expected[Trial::Captured].tolerances[index]; tolerance > 0)
            notes.insert(fmt::format("floating-point atomics make the original vary, so variants may differ by {:.2g}",
                                     tolerance));
    }
    const auto holdsResults = [](const Outcome::OfRegion& region) {
        return region.isChanged && (region.floatCount == 0 || region.zeroCount < region.floatCount);
    };
    if (std::ranges::none_of(outcome.regions, holdsResults))
        notes.insert("on the captured data the original writes only zeros, or what was there already");
    m_notes.insert(m_notes.end(), notes.begin(), notes.end());
}

std::optional<LaunchValues> Bench::launchOf(const Draft& draft, Trial trial) const
{
    LaunchValues original{snapshot().grid, snapshot().block, snapshot().arguments};
    if (trial != Trial::Captured)
        original.arguments = perturbedArguments(*draft.kernel, original.arguments);
    if (trial == Trial::Ragged) {
        const double share =
            std::pow(raggedShare, 1.0 / double(std::max<ptrdiff_t>(3 - std::ranges::count(original.grid, 1), 1)));
        for (uint32_t& blocks : original.grid)
            blocks = uint32_t(blocks * share) | 1;
    }
    return evaluateLaunch(draft, original, [&](uint64_t address) -> std::optional<uint64_t> {
        const auto region =
            std::ranges::find_if(snapshot().regions, [&](const Region& one) { return one.holds(address); });
        return region == snapshot().regions.end() ? std::nullopt : std::optional(region->address);
    });
}

Launch Bench::replayOf(const Variant& variant, Trial trial)
{
    const std::optional<LaunchValues> values = launchOf(variant.draft, trial);
    if (!values)
        return replayOf(m_original, trial);
    return heddle::replayOf(m_device.idOf(variant.binary, m_variables), *values, snapshot().sharedBytes);
}

Worker::Seconds Bench::deadlineFor(size_t launches) const
{
    const double each = std::min(m_originalMs / 1000 * slowestFactor, m_kernelTimeoutSeconds);
    return Worker::Seconds(each * double(launches) + deadlineMarginSeconds);
}

Result<double, Rejection> Bench::check(const Variant& variant, Trial trial)
{
    const auto expected = m_expected.find(trial);
    if (expected == m_expected.end())
        return 0.0;
    const std::vector<double>& tolerances = expected->second.tolerances;
    Check request{.launch = replayOf(variant, trial), .perturbs = trial != Trial::Captured};
    if (variant.draft.isReordered || std::ranges::any_of(tolerances, [](double tolerance) { return tolerance > 0; }))
        request.reference = replayOf(m_original, trial);

    m_device.use(m_load);
    const auto outcome = m_device.check(request, deadlineFor(request.reference ? 2 : 1));
    if (!outcome)
        return rejectionFor(outcome.error());
    if (std::optional<Rejection> rejection = compare(variant, *outcome, trial))
        return *rejection;
    return outcome->ms;
}

std::optional<Rejection> Bench::compare(const Variant& variant, const Outcome& outcome, Trial trial)
{
    const Expectation& expected = m_expected.at(trial);
    const char* const data = trial == Trial::Captured ? "captured" : "perturbed";
    for (size_t index = 0; index < expected.tolerances.size(); ++index) {
        const Outcome::OfRegion& region = outcome.regions[index];
        const Outcome::OfRegion& original = expected.outcome.regions[index];
        const double tolerance = expected.tolerances[index];
        const bool agrees = tolerance > 0 ? region.distance <= tolerance : region.hash == original.hash;
        // Only results that are all numbers may differ, and what the original leaves alone is no result.
        if (!variant.draft.isReordered || !original.isChanged || !holdsOnlyFloats(index)) {
            if (agrees)
                continue;
            return Rejection{Verdict::Wrong, fmt::format("its results differ on the {} data", data)};
        }
        const double error = heddle::relativeErrorOf(region);
        const auto isSingle = [&](const FloatField& field) { return field.region == index && field.bytes == 4; };
        const double allowed = std::ranges::any_of(m_load.floats, isSingle) ? allowedSingleError : allowedDoubleError;
        m_relativeErrors[variant.binary] = std::max(relativeErrorOf(variant), error);
        if (!agrees && error > allowed) {
            return Rejection{Verdict::Wrong,
                             fmt::format("its relative error on the {} data is {:.2g}, and {:.2g} is allowed", data,
                                         error, allowed)};
        }
    }
    return std::nullopt;
}

double Bench::relativeErrorOf(const Variant& variant) const
{
    const auto found = m_relativeErrors.find(variant.binary);
    return found == m_relativeErrors.end() ? 0 : found->second;
}

Result<Timings, Rejection> Bench::time(const std::vector<const Variant*>& variants, uint32_t rounds, Trial trial)
{
    Time request{.rounds = rounds};
    for (const Variant* variant : variants)
        request.launches.push_back(replayOf(*variant, trial));
    m_device.use(m_load);
    auto timings = m_device.time(request, deadlineFor(variants.size() * rounds));
    if (!timings)
        return rejectionFor(timings.error());
    return std::move(*timings);
}

} // namespace heddle
