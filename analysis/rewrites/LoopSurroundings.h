#pragma once

#include "Draft.h"

namespace heddle {

/// Checks all but memory for giving each iteration of `loop` a thread of its own: that no local and no jump ties
/// one iteration to another, and that every such thread can repeat the code around the loop.
/// Gives the statements around it that touch written memory, which only one of those threads may run.
Refusable<std::vector<NodePtr>> statementsToRunOnce(const Draft& draft, const KernelFacts& facts, const Loop& loop);

} // namespace heddle
