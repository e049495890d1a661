#include "Plan.h"

#include "LogicalThreads.h"
#include "Realisation.h"
#include "SiteText.h"

#include <algorithm>
#include <fmt/format.h>

namespace heddle {

namespace {

std::optional<Refusal> unseenCodeIn(const Draft& draft)
{
    std::vector<const Function*> functions = draft.facts().callees;
    functions.insert(functions.begin(), draft.kernel);
    for (const Function* function : functions) {
        if (function->unseenCode) {
            return Refusal{function->unseenCode,
                           fmt::format("another build may give '{}' code that this one does not show", function->name)};
        }
    }
    return std::nullopt;
}

/// Threads that differ only on an axis that the kernel ignores race wherever it reads what it writes. What they
/// happen to compute could change with any rewrite.
Draft withoutRacingTwins(Draft draft)
{
    const KernelFacts& facts = draft.facts();
    const bool readsItsStores = std::ranges::any_of(facts.accesses, [&](const Access& access) {
        return access.kind == Access::Kind::Load && access.root.kind == Root::Kind::Argument
            && facts.isWritten(access.root);
    });
    const std::vector<int> axes = axesReadBy(draft);
    for (int axis = 0; axis < 3 && readsItsStores; ++axis) {
        if (!std::ranges::contains(axes, axis))
            draft.requireUnusedAxis(axis);
    }
    return draft;
}

} // namespace

const std::vector<const Rewrite*>& allRewrites()
{
    static const std::vector<const Rewrite*> rewrites{
        &specialiseValues,  &padSharedArrays, &restrictPointers,    &registerAccumulators,
        &carryValues,       &constantTables,  &readOnlyLoads,       &loopToGrid,
        &unflattenPosition, &privateAtomics,  &privateFloatAtomics, &splitSums,
        &unrollLoops,       &axisOrder,       &coarsenThreads,      &mergeThreads,
        &mergeBlocks,       &vectorAccesses,  &launchShape,         &stageLoads,
        &transposeStores,   &interiorPath,    &haloTiles,           &persistentGrid,
        &launchBounds,
    };
    return rewrites;
}

Result<const Rewrite*> findRewrite(std::string_view id)
{
    std::vector<std::string_view> ids;
    for (const Rewrite* rewrite : allRewrites()) {
        if (rewrite->id == id)
            return rewrite;
        ids.push_back(rewrite->id);
    }
    return Error{fmt::format("there is no rewrite '{}'; there are {}", id, fmt::join(ids, ", "))};
}

std::string toString(const Plan& plan)
{
    std::vector<std::string> steps;
    for (const Step& step : plan)
        steps.push_back(std::string(step.rewrite->id) + (step.setting.empty() ? "" : "=" + step.setting));
    return fmt::format("{}", fmt::join(steps, ","));
}

Result<Plan> parsePlan(std::string_view text)
{
    Plan plan;
    for (const std::string_view written : split(text, ',')) {
        const size_t equals = std::min(written.find('='), written.size());
        const Result<const Rewrite*> rewrite = findRewrite(trimmed(written.substr(0, equals)));
        if (!rewrite)
            return rewrite.error();
        if (std::ranges::contains(plan, *rewrite, &Step::rewrite))
            return Error{fmt::format("'{}' is named twice", (*rewrite)->id)};
        plan.push_back({*rewrite, std::string(trimmed(written.substr(std::min(equals + 1, written.size()))))});
    }
    std::ranges::sort(plan, {}, [](const Step& step) { return std::ranges::find(allRewrites(), step.rewrite); });
    return plan;
}

Refusable<Offer> offerOf(const Rewrite& rewrite, const Draft& draft)
{
    if (const Refusable<SiteText> text = readSiteText(*draft.program, *draft.site); !text)
        return text.error();
    if (std::optional<Refusal> refusal = unseenCodeIn(draft))
        return *refusal;
    return rewrite.prepare(draft);
}

Refusable<Draft> applyStep(const Draft& draft, const Step& step)
{
    const Refusable<Offer> offer = offerOf(*step.rewrite, draft);
    if (!offer)
        return offer.error();
    const std::string& setting = step.setting.empty() ? offer->settings.front() : step.setting;
    if (!std::ranges::contains(offer->settings, setting)) {
        const std::string known = fmt::format("{}", fmt::join(offer->settings, ", "));
        return Refusal{offer->range,
                       fmt::format("'{}' is not a setting here; {}", setting,
                                   known.empty() ? "it takes none" : "there are " + known)};
    }
    Refusable<Draft> result = step.rewrite->apply(draft.changes.empty() ? withoutRacingTwins(draft) : draft, setting);
    return result ? realised(std::move(*result)) : result;
}

Refusable<Draft> applyPlan(const Program& program, const LaunchSite& site, const Plan& plan)
{
    Refusable<Draft> draft = Draft(program, site);
    for (const Step& step : plan) {
        if (draft)
            draft = applyStep(*draft, step);
    }
    return draft;
}

} // namespace heddle
