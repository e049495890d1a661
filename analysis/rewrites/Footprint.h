#pragma once

#include "Draft.h"
#include "analysis/ir/Ranges.h"

namespace heddle {

/// A launch that meets the conditions touches only the first `elements` that a pointer argument leads to.
/// That holds whichever type another build gives them.
struct Footprint {
    Polynomial elements;
    Conditions conditions;
};

/// Nothing where an index may be negative, or has no bound that the launcher can compute.
std::optional<Footprint> footprintOf(const Root& root, const Draft& draft, const KernelFacts& facts,
                                     const LaunchSymbols& symbols);

/// The pointer of an Argument root, as the kernel and its launcher spell it.
NodePtr pointerOf(const Root& root);

} // namespace heddle
