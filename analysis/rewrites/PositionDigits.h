#pragma once

#include "analysis/ir/KernelFacts.h"

namespace heddle {

/// Digits `first` to `last` of a position, read as one number. The lowest is 0.
struct DigitRun {
    size_t first = 0;
    size_t last = 0;
};

/// A thread's position as a number in mixed radices, which the kernel takes apart by dividing.
struct PositionDigits {
    std::vector<Polynomial> radices; ///< of all digits but the highest
    std::map<const Node*, DigitRun> results; ///< what each of those divisions and remainders comes to
};

/// The `count` radices, among the kernel's divisors that `isRadix` allows, that explain the most of its divisions.
PositionDigits positionDigitsOf(const KernelFacts& facts, int axis, size_t count,
                                const std::function<bool(const Polynomial&)>& isRadix);

} // namespace heddle
