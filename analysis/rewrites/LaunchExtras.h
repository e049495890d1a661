#pragma once

#include "analysis/ir/Node.h"

#include <array>

namespace heddle {

/// What a launcher does besides testing guards and choosing a shape.
struct LaunchExtras {
    struct Value {
        VariablePtr variable;
        NodePtr value;
    };

    /// Logical axes that together count up to one position of the original launch.
    struct Digits {
        std::vector<int> axes; ///< the lowest first; empty if there are none
        NodePtr count; ///< of the positions; the highest axis may reach beyond the last
    };

    Digits digits;
    std::vector<Value> values; ///< that guards name
    std::array<bool, 3> isExtentReplaced{}; ///< the original launch uses the axis, and an added extent takes its place
    bool isOverlapExcluded = false; ///< proved or guarded already
};

} // namespace heddle
