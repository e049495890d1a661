#include "Suggestion.h"

#include "Plan.h"

#include <algorithm>

namespace heddle {

namespace {

/// Only the site can refuse this one, so asking for it once answers for all.
constexpr Rewrite anyRewrite{.prepare = [](const Draft&) -> Refusable<Offer> { return Offer(); }};

} // namespace

std::vector<Suggestion> suggestRewrites(const Program& program)
{
    std::vector<Suggestion> suggestions;
    const HostTrace trace = traceHostCode(program);
    for (const LaunchSite& site : program.sites) {
        const Draft draft(program, site, evidenceFromSource(site, trace));
        const Refusable<Offer> atSite = offerOf(anyRewrite, draft);
        for (const Rewrite* rewrite : allRewrites()) {
            const Refusable<Offer> offer = atSite ? rewrite->prepare(draft) : atSite;
            if (!offer && offer.error().isMoot)
                continue;
            Suggestion suggestion{.rewrite = std::string(rewrite->id),
                                  .title = std::string(rewrite->title),
                                  .site = &site,
                                  .isOffered = bool(offer),
                                  .isPredictedToGain = offer && offer->isPredictedToGain,
                                  .range = offer ? offer->range : offer.error().range,
                                  .text = offer ? offer->description : offer.error().reason,
                                  .rewritesToTry = {std::string(rewrite->id)}};
            if (rewrite == &privateAtomics)
                suggestion.rewritesToTry.emplace_back(coarsenThreads.id);
            if (rewrite == &coarsenThreads || rewrite == &stageLoads)
                suggestion.rewritesToTry.insert(
                    suggestion.rewritesToTry.end(),
                    {std::string(restrictPointers.id), std::string(registerAccumulators.id)});
            if (rewrite->role == Rewrite::Role::Structural)
                suggestion.rewritesToTry.emplace_back(launchShape.id);
            suggestions.push_back(std::move(suggestion));
        }
    }
    std::ranges::stable_sort(suggestions, {}, [](const Suggestion& suggestion) {
        return std::pair(!suggestion.isOffered, !suggestion.isPredictedToGain);
    });
    return suggestions;
}

} // namespace heddle
