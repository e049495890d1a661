#pragma once

#include "Draft.h"

/// The precondition that several rewrites share: what a kernel writes through one pointer argument, it reaches
/// through no other.
namespace heddle {

/// Why the precondition can be neither proved nor guarded, if so.
std::optional<Refusal> overlapObstacle(const Draft& draft, const KernelFacts& facts);

/// Adds the guard, unless the host code proves the precondition. It compares footprints where they have bounds,
/// and allocations otherwise.
void requireNoOverlap(Draft& draft, const KernelFacts& facts);

} // namespace heddle
