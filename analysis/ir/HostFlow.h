#pragma once

#include "Program.h"

/// Proofs about a launch from the function that holds it. They hold for every input and every value of a macro.
namespace heddle {

/// The local variable that `pointer` is derived from, if only cudaMalloc ever sets it; else null.
/// Two such variables never point into one allocation.
const Variable* ownAllocationOf(const LaunchSite& site, const NodePtr& pointer);

/// Whether the grid and the block both have the size 1 on `axis`.
bool isAxisUnused(const LaunchSite& site, int axis);

} // namespace heddle
