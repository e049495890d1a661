#pragma once

#include "Analyzer.h"

namespace heddle {

/// What the accesses on one line of the main file are predicted to cost. Transactions are sectors or wavefronts.
struct LineCost {
    double perRequest = 0; ///< transactions, in its costliest access
    double share = 0; ///< of its kernel's transactions
    bool isWasteful = false; ///< an access is strided, or has a bank conflict
};

/// By line number. Lines whose cost is unknown are left out.
std::map<int, LineCost> lineCostsOf(const Analysis& analysis);

/// The access that wastes most, or else costs most. Null if the kernel has none that can be drawn.
const AccessAnalysis* costliestAccessOf(const KernelAnalysis& kernel);

/// What is predicted of an access, a fact a line.
std::string describeAccess(const AccessAnalysis& access);

} // namespace heddle
