#pragma once

#include "PlanSpace.h"

namespace heddle {

/// Whether the plan is predicted to beat the original by more than the model's own error.
bool isClearlyPredictedToGain(PlanSpace& space, const Plan& plan);

/// A few plans of different structures that are predicted to gain clearly, the best first. No step is in them for
/// nothing. There are none if the original is predicted to be about as good.
std::vector<PredictedPlan> predictedWinners(PlanSpace& space, const PlanSpace::IsLate& isLate);

} // namespace heddle
