#include "Recommendation.h"

#include "analysis/rewrites/Plan.h"

#include <algorithm>
#include <fmt/format.h>

namespace heddle {

namespace {

const Rewrite* rewriteFor(const Placement& placement)
{
    if (placement.present != MemorySpace::Global)
        return nullptr;
    switch (placement.advised) {
    case MemorySpace::Register:
        return &registerAccumulators;
    case MemorySpace::Constant:
        return &constantTables;
    case MemorySpace::Shared:
        return &stageLoads;
    case MemorySpace::ReadOnlyCache:
        return &readOnlyLoads;
    default:
        return nullptr;
    }
}

std::string homeOf(MemorySpace space)
{
    if (space == MemorySpace::Register)
        return "a register";
    return fmt::format(fmt::runtime(space == MemorySpace::ReadOnlyCache ? "the {}" : "{} memory"), toString(space));
}

Recommendation carriedOutBy(const Suggestion* suggestion, Recommendation advice, const std::string& setting = {})
{
    advice.suggestion = suggestion;
    if (suggestion && suggestion->isOffered) {
        advice.plan = suggestion->rewrite + (setting.empty() ? "" : "=" + setting);
        advice.rewritesToTry = suggestion->rewritesToTry;
    }
    return advice;
}

std::vector<Recommendation> adviceOn(const KernelAnalysis& kernel, const std::vector<Suggestion>& suggestions)
{
    const auto suggestionOf = [&](const Rewrite* rewrite) -> const Suggestion* {
        const auto found = std::ranges::find_if(suggestions, [&](const Suggestion& suggestion) {
            return rewrite && suggestion.rewrite == rewrite->id && suggestion.site == kernel.launch.site;
        });
        return found == suggestions.end() ? nullptr : &*found;
    };

    std::vector<Recommendation> advice;
    for (const Placement& placement : kernel.placements) {
        const bool moves = placement.advised != placement.present;
        const auto access = std::ranges::max_element(kernel.accesses, {}, [&](const AccessAnalysis& one) {
            return std::pair(one.array == placement.array, one.requests);
        });
        advice.push_back(carriedOutBy(suggestionOf(rewriteFor(placement)),
                                      {kernel.kernel,
                                       fmt::format(fmt::runtime(moves ? "Keep '{}' in {}" : "'{}' stays in {}"),
                                                   placement.array, homeOf(placement.advised)),
                                       placement.reason, placement.gain, moves, access->range}));
    }

    const ShapeAdvice& shape = kernel.shape;
    const SourceRange place = kernel.launch.site ? kernel.launch.site->launch->range : kernel.kernel->nameRange;
    const std::string title = !shape.isChange ? "Blocks stay " + toString(shape.block)
        : shape.swapsAxes                     ? "Swap x and y"
                                              : "Launch blocks of " + toString(shape.block);
    const Rewrite* rewrite = !shape.isChange ? nullptr : shape.swapsAxes ? &axisOrder : &launchShape;
    advice.push_back(carriedOutBy(suggestionOf(rewrite),
                                  {kernel.kernel, title, shape.reason, shape.gain, shape.isChange, place},
                                  shape.swapsAxes ? "" : toString(shape.block)));
    return advice;
}

} // namespace

std::vector<Recommendation> recommendationsOf(const Analysis& analysis, bool mayReorder)
{
    std::vector<Recommendation> all;
    for (const KernelAnalysis& kernel : analysis.kernels)
        std::ranges::move(adviceOn(kernel, analysis.suggestions), std::back_inserter(all));
    for (const Suggestion& suggestion : analysis.suggestions) {
        if (!std::ranges::contains(all, &suggestion, &Recommendation::suggestion)) {
            all.push_back(carriedOutBy(&suggestion,
                                       {.kernel = suggestion.site->kernel,
                                        .title = suggestion.title,
                                        .range = suggestion.range ? suggestion.range : suggestion.site->nameRange}));
        }
    }
    for (Recommendation& one : all) {
        one.reorders = !one.plan.empty() && (*findRewrite(one.suggestion->rewrite))->reorders;
        if (one.reorders && !mayReorder)
            one.plan.clear();
    }
    std::ranges::stable_sort(all, {}, [](const Recommendation& one) {
        const bool isBareRefusal = one.evidence.empty() && one.plan.empty();
        return std::tuple(isBareRefusal, !one.isChange, -one.gain,
                          !(one.suggestion && one.suggestion->isPredictedToGain));
    });
    return all;
}

} // namespace heddle
