#pragma once

#include "Standings.h"
#include "analysis/plans/PlanSpace.h"

namespace heddle {

/// The plan to export, with its times in the finals on the first launch.
struct Winner {
    Plan plan;
    double ms = 0;
    double originalMs = 0;
};

/// Screens the leader without each of its steps, and goes on from any that ties, for about this long at most.
/// Returns the plan that is then likely to win.
Plan trySimplerPlans(Rig& rig, PlanSpace& space, Standings& standings, double allowedSeconds);

/// Checks the leading plans on every launch and times them afresh. A long kernel gets as many finalists and rounds as
/// fit `allowedSeconds`, and at least one of each. Gives nothing if the original wins, and fails if timing does.
Result<std::optional<Winner>> holdFinals(Rig& rig, Standings& standings, double allowedSeconds);

/// How often to time plans that take `roundMs` together: at least once.
uint32_t roundsFor(double roundMs, double allowedMs);

} // namespace heddle
