#pragma once

#include "Layout.h"
#include "analysis/model/Workload.h"

namespace heddle {

constexpr double l2Latency = 250; ///< in cycles

/// How the compiler is expected to treat one loop.
struct LoopCost {
    double trips = 1; ///< for a warp that enters it
    double iterations = 0; ///< of a mean warp of logical threads, over all its entries
    double unrolled = 1; ///< the iterations that it lays side by side
    bool isUnrolledWhole = false;
};

/// One draft's workload, as the terms of the model build it up. Counts are for the whole launch.
struct Costing {
    const Draft& draft;
    const KernelModel& logical; ///< the draft's body, launched as the original is
    Layout layout;
    std::vector<LoopCost> loops; ///< one for each of KernelFacts::loops
    Workload workload; ///< its demands begin with one for each of `accesses()`; terms may add more
    double missLatency = dramLatency; ///< in cycles; less where all the data fits L2
    double pinnedRegisters = 0; ///< those that a thread needs at once, whatever the compiler does

    const std::vector<AccessAnalysis>& accesses() const { return logical.analysis.accesses; }
    /// Turns a count over the warps of `logical` into one over the layout's warps, for one item of each thread.
    double perItem(double count) const { return count / logical.analysis.launch.warps() * layout.warps(); }
};

/// The terms that every draft has: its loops, its accesses and its arithmetic.
void addLoops(Costing& costing);
void addAccesses(Costing& costing);
void addArithmetic(Costing& costing);

/// The terms for what rewrites have noted in the draft. They correct the ones above.
void addRewrites(Costing& costing);

/// The registers that one item's floating-point variables hold from one iteration of `loop` to the next.
double carriedRegisters(const Loop& loop);

} // namespace heddle
