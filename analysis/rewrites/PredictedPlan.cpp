#include "PredictedPlan.h"

namespace heddle {

Plan predictedPlan(const Program& program, const LaunchSite& site)
{
    Plan plan;
    Draft draft(program, site);
    for (const Rewrite* rewrite : allRewrites()) {
        const Refusable<Offer> offer = offerOf(*rewrite, draft);
        if (!offer || !offer->isPredictedToGain)
            continue;
        const Step step{rewrite, offer->settings.front()};
        if (Refusable<Draft> next = applyStep(draft, step)) {
            draft = std::move(*next);
            plan.push_back(step);
        }
    }
    return plan;
}

} // namespace heddle
