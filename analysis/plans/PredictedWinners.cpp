#include "PredictedWinners.h"

#include <algorithm>

namespace heddle {

namespace {

constexpr size_t maxWinners = 3;
constexpr double minPredictedGain = 1.15;
constexpr double minSavedMs = 0.002; // a launcher's tests take time too

/// Leaves out the steps that neither the model nor their own offer expects to gain.
PredictedPlan simplified(PlanSpace& space, PredictedPlan best)
{
    const double allowedMs = best.ms * (1 + tellingPredictedShare);
    for (const Rewrite* rewrite : space.rewrites()) {
        const bool isWanted = space.offerFor(best.plan, *rewrite).isPredictedToGain;
        if (isWanted == uses(best.plan, *rewrite))
            continue;
        const PredictedPlan other =
            space.predicted(space.with(best.plan, *rewrite, isWanted ? std::optional<std::string>("") : std::nullopt));
        if (other.ms <= allowedMs)
            best = other;
    }
    return best;
}

} // namespace

bool isClearlyPredictedToGain(PlanSpace& space, const Plan& plan)
{
    return space.predicted(plan).ms * minPredictedGain + minSavedMs < space.predicted(Plan()).ms;
}

std::vector<PredictedPlan> predictedWinners(PlanSpace& space, const PlanSpace::IsLate& isLate)
{
    std::vector<PredictedPlan> winners;
    std::set<std::string> structures;
    for (const PredictedPlan& seed : space.seeds(isLate)) {
        if (winners.size() < maxWinners && structures.insert(structureOf(seed.plan)).second)
            winners.push_back(simplified(space, space.polished(seed.plan, isLate)));
    }
    std::erase_if(winners, [&](const PredictedPlan& one) { return !isClearlyPredictedToGain(space, one.plan); });
    // A tie goes to the simpler plan.
    std::ranges::stable_sort(winners, {}, [](const PredictedPlan& one) {
        return one.ms * (1 + tellingPredictedShare * double(one.plan.size()));
    });
    return winners;
}

} // namespace heddle
