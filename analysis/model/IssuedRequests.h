#pragma once

#include "analysis/ir/KernelFacts.h"

namespace heddle {

/// What an optimising compiler is expected to make of one access.
struct Issue {
    double share = 1; ///< requests for each execution: 0 if a register has the value, 1/4 if four are merged
    size_t hoistedLoops = 0; ///< how many of the innermost loops it is moved out of
    int bytes = 0; ///< the width of a merged request
    bool waitsForStore = false; ///< a load in a loop whose stores to other arrays might change it
};

/// One for each of `facts.accesses`. It models nvcc's reuse of loaded and stored values, its hoisting of invariant
/// accesses, and its merging of adjacent ones where it can see their alignment. The `restricted` parameters count as
/// `__restrict__`.
std::vector<Issue> predictIssues(const KernelFacts& facts, const std::set<const Variable*>& restricted = {});

/// The bytes that one instruction moves when a value of this type is copied.
int pieceBytesOf(const Type& type);
/// Whether the offset is known to stay the same in all iterations of the loop.
bool isInvariantIn(const Polynomial& offset, const Loop& loop);
/// The number of iterations, if the compiler knows it.
std::optional<int64_t> compileTimeTrips(const Loop& loop);

} // namespace heddle
