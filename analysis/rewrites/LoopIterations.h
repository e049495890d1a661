#pragma once

#include "Draft.h"
#include "analysis/ir/Ranges.h"

namespace heddle {

/// What it takes to give each iteration of a loop a thread.
struct Iterations {
    bool countsFromZero = false; ///< the position on the axis is the counter itself, not the number of steps taken
    Polynomial span; ///< the most by which a counter exceeds that of the first thread, plus 1
    Conditions conditions;
};

/// Bounds the iterations of a loop that counts up, and proves that no two of them, and none and the code around the
/// loop, touch one written byte in ways whose order matters.
Refusable<Iterations> independentIterationsOf(const Draft& draft, const KernelFacts& facts, const Loop& loop,
                                              const LaunchSymbols& symbols);

} // namespace heddle
