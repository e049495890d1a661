#pragma once

#include "analysis/ir/KernelFacts.h"

namespace heddle {

struct Draft;

/// An array of counters or sums whose first entries each block adds up for itself.
struct PrivateTable {
    Root root;
    int64_t entries = 0;
    std::set<int> additions; ///< the ids of the calls to atomicAdd
    bool hasFixedType = true; ///< no other build changes it, so the copy may name it
    bool isIndexed = false; ///< else it is one total, which each thread first adds up in a register
};

/// `i` of `atomicAdd(&a[i], ...)` or `atomicAdd(a + i, ...)`; null for `atomicAdd(a, ...)`.
NodePtr indexAddedAt(const Node& atomicCall);

/// What a block runs before and after its logical threads. Every line begins with a line break.
struct TableCode {
    std::string opening;
    std::string closing;
};

/// Sends the additions to private tables through a function that chooses between the block's copy and the array.
TableCode realiseTables(Draft& draft, const std::string& unit);

} // namespace heddle
