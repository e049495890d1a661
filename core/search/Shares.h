#pragma once

#include "Finals.h"

namespace heddle {

/// Starts building the plans that lead up to `plan`, and returns those that can run.
std::vector<Plan> requestBeginnings(Rig& rig, const Plan& plan);

/// Measures the plan as it grows step by step. Steps are taken together where the plan between them cannot run, or
/// would take too long.
std::vector<RewriteShare> measureShares(Rig& rig, const Standings& standings, const Winner& winner,
                                        double allowedSeconds);

} // namespace heddle
