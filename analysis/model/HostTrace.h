#pragma once

#include "analysis/ir/Program.h"
#include "analysis/ir/Scalar.h"

namespace heddle {

struct HostNumber {
    Scalar scalar; ///< for a pointer, its distance in bytes from the start of its allocation
    bool isDefault = false; ///< other input, or another pass through a loop, may give another
    std::string origin; ///< names the expression that it is an unchanged copy of
};

/// The known scalars of a value, by their offsets.
using HostValue = std::map<int64_t, HostNumber>;

/// For each Launch node, the values of its children when the host first gets there.
using HostTrace = std::map<const Node*, std::vector<HostValue>>;

/// Follows the host code from `main`, each loop once. Where a run-time choice lies between a known value and an
/// unknown one, the known one is taken as a default. It informs predictions and proves nothing.
/// `overrides` replaces the numbers that have these origins.
HostTrace traceHostCode(const Program& program, const std::map<std::string, int64_t>& overrides = {});

} // namespace heddle
