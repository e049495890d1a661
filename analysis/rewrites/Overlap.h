#pragma once

#include "Draft.h"

/// The precondition that several rewrites share: what a kernel writes through one pointer argument, it reaches
/// through no other.
namespace heddle {

/// The guard's callee in the IR: `separateAllocations(writtenCount, {written..., read...})`.
constexpr std::string_view separateAllocations = "separateAllocations";

/// Why the precondition can be neither proved nor guarded, if so.
std::optional<Refusal> overlapObstacle(const Draft& draft, const KernelFacts& facts);

/// Adds the guard, unless the host code proves the precondition.
void requireNoOverlap(Draft& draft, const KernelFacts& facts);

/// The definition of the guard's callee under `name`, for an export.
std::string separateAllocationsSource(const std::string& name);

} // namespace heddle
