#include "Preview.h"

#include "analysis/rewrites/Export.h"
#include "core/build/Flags.h"
#include "core/jit/Rewriting.h"
#include "core/jit/VariantBuilder.h"

#include <algorithm>
#include <fmt/format.h>

namespace heddle {

namespace {

/// 2 for a tuned copy of the original, 1 for the same kernel, and 0 for another.
int kinshipOf(const Function& original, const Function& later)
{
    if (original.scope != later.scope || original.templateArgumentList() != later.templateArgumentList())
        return 0;
    return later.name.starts_with(original.name + "_tuned") ? 2 : later.name == original.name;
}

/// The first of the items with the highest score, if that is above zero.
template <class Item>
const Item* closestOf(const std::vector<Item>& items, const auto& scoreOf)
{
    const auto best = std::ranges::max_element(items, {}, scoreOf);
    return best != items.end() && scoreOf(*best) > 0 ? &*best : nullptr;
}

Result<Preview> previewOf(const Rewritten& rewritten, bool isAsked)
{
    std::string refusals;
    for (const Diagnostic& refusal : isAsked ? rewritten.refusals : std::vector<Diagnostic>())
        refusals += fmt::format(" Line {}: {}.", refusal.range.line(), refusal.message);
    if (rewritten.applied.empty()) {
        return Error{isAsked ? "No rewrite applies." + refusals
                             : "No rewrite is predicted to gain. Only a measurement can find one."};
    }
    std::vector<std::string> plans;
    std::ranges::transform(rewritten.applied, std::back_inserter(plans), &Rewritten::Applied::plan);
    return Preview{fmt::format("{}", fmt::join(plans, "; ")), rewritten.text, refusals};
}

} // namespace

Result<Preview> previewRewrite(const Analysis& analysis, const RunSetup& setup, const LaunchSite* site,
                               const std::string& plan, const std::stop_token& stop)
{
    const Result<Toolchain> toolchain = findToolchain();
    if (!toolchain)
        return toolchain.error();
    const Device& device = analysis.input.device;
    CompilePool pool(*toolchain, setup.project, targetArchitectureOf(setup.project, device.architecture), stop);

    Result<Plan> steps = plan.empty() ? Plan() : parsePlan(plan);
    if (!steps)
        return steps.error();
    if (!site) {
        const std::optional<Plan> asked = plan.empty() ? std::nullopt : std::optional(*steps);
        return previewOf(rewriteProgram(analysis.program, asked, pool, device, setup.tuning.mayReorder, stop),
                         asked.has_value());
    }

    const Draft original(*analysis.program, *site);
    // The model may advise a setting that the rewrite does not have.
    for (Step& step : *steps) {
        const Refusable<Offer> offer = offerOf(*step.rewrite, original);
        if (offer && !std::ranges::contains(offer->settings, step.setting))
            step.setting = offer->settings.front();
    }
    const Refusable<Variant> variant = VariantBuilder(pool, original).await(*steps);
    if (!variant)
        return Error{fmt::format("{} cannot be applied: {}", toString(*steps), variant.error().reason)};
    Preview preview{toString(*steps), exportDrafts(*analysis.program, {variant->draft}).text};
    if (std::string kernel = kernelDefinition(variant->draft, site->kernel->name);
        kernel != site->kernel->range.text()) {
        preview.originalKernel = site->kernel->range.text();
        preview.rewrittenKernel = std::move(kernel);
    }
    return preview;
}

const KernelAnalysis* successorOf(const KernelAnalysis& kernel, const Analysis& after)
{
    return closestOf(after.kernels,
                     [&](const KernelAnalysis& other) { return kinshipOf(*kernel.kernel, *other.kernel); });
}

const KernelAnalysis* predecessorOf(const KernelAnalysis& kernel, const Analysis& before)
{
    // A namesake comes first: the earlier text may hold a tuned copy already.
    return closestOf(before.kernels,
                     [&](const KernelAnalysis& other) { return (3 - kinshipOf(*other.kernel, *kernel.kernel)) % 3; });
}

const AccessAnalysis* counterpartOf(const AccessAnalysis& access, const KernelAnalysis& other)
{
    return closestOf(other.accesses, [&](const AccessAnalysis& candidate) {
        if (candidate.array != access.array || candidate.kind != access.kind)
            return 0.0;
        // Among equals, the one that runs most often.
        return (candidate.text == access.text ? 3 : 1) + candidate.executions / (candidate.executions + 1);
    });
}

} // namespace heddle
