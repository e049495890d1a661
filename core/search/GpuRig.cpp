#include "GpuRig.h"

#include <algorithm>
#include <fmt/format.h>

namespace heddle {

namespace {

constexpr std::chrono::milliseconds pollInterval{4};
// Each captured launch costs a dozen runs of the original, so a long kernel is judged on one.
constexpr double maxMsForSeveralLaunches = 150;

} // namespace

GpuRig::GpuRig(const SearchContext& context, const Target& target, VariantBuilder& builder, const Variant& original)
    : m_context(context)
    , m_builder(builder)
{
    for (const Snapshot& snapshot : target.snapshots) {
        m_benches.push_back(std::make_unique<Bench>(context.device, original, builder.variables(), snapshot,
                                                    context.gpu, context.kernelTimeoutSeconds));
        if (target.totalMs > maxMsForSeveralLaunches * double(target.launches))
            break;
    }
}

Status GpuRig::calibrate()
{
    // The first bench is calibrated last, so that its data stays on the device for the search.
    std::string problem;
    for (size_t index = m_benches.size(); index-- > 0;) {
        const Result<Done, Bench::Unfit> calibrated = m_benches[index]->calibrate();
        if (calibrated)
            continue;
        problem = calibrated.error().reason;
        if (!calibrated.error().isOnlyThisLaunch)
            return Error{problem};
        m_benches.erase(m_benches.begin() + ptrdiff_t(index));
    }
    m_isCalibrated = true;
    return m_benches.empty() ? Status(Error{problem}) : Done{};
}

double GpuRig::nowSeconds() const
{
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

bool GpuRig::admits(const Plan& plan)
{
    const Refusable<Draft>& draft = m_builder.drafts().of(plan);
    // Only calibration shows that the captured arguments are fit to be read.
    return draft && (!m_isCalibrated || firstBench().launchOf(*draft));
}

void GpuRig::waitBriefly(const Plan& plan)
{
    m_context.tick();
    m_builder.isReady(plan, pollInterval);
}

const Refusable<Variant>& GpuRig::variantOf(const Plan& plan)
{
    const auto known = m_variants.find(toString(plan));
    return (known != m_variants.end() ? known : m_variants.emplace(toString(plan), m_builder.await(plan)).first)
        ->second;
}

Result<Build, Rejection> GpuRig::build(const Plan& plan)
{
    m_context.tick();
    const Refusable<Variant>& variant = variantOf(plan);
    if (!variant)
        return Rejection{Verdict::Refused, variant.error().reason};
    const Draft& draft = variant->draft;
    const std::optional<LaunchValues> launch = firstBench().launchOf(draft);
    if (!launch)
        return Rejection{Verdict::Refused, "its guards do not hold for the captured launch"};
    return Build{.identity =
                     fmt::format("{:x} {} {} {}", std::hash<std::string>()(variant->binary->cubin),
                                 toString(launch->grid), toString(launch->block), fmt::join(launch->arguments, "")),
                 .compiled = variant->binary->report,
                 .kernelText = kernelDefinition(draft, draft.kernel->name),
                 .isReordered = draft.isReordered};
}

std::vector<double> GpuRig::launchWeights() const
{
    std::vector<double> weights;
    std::ranges::transform(m_benches, std::back_inserter(weights),
                           [](const std::unique_ptr<Bench>& bench) { return bench->snapshot().representedMs; });
    return weights;
}

Result<double, Rejection> GpuRig::check(const Plan& plan, size_t launch, Trial trial)
{
    return m_benches[launch]->check(*variantOf(plan), trial);
}

Result<Timings, Rejection> GpuRig::time(const std::vector<Plan>& plans, size_t launch, uint32_t rounds, Trial trial)
{
    std::vector<const Variant*> variants;
    std::ranges::transform(plans, std::back_inserter(variants), [&](const Plan& plan) { return &*variantOf(plan); });
    return m_benches[launch]->time(variants, rounds, trial);
}

} // namespace heddle
