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

    std::vector<Value> values; ///< that guards name
    std::array<bool, 3> isExtentReplaced{}; ///< the original launch uses the axis, and an added extent takes its place
    bool isOverlapExcluded = false; ///< proved or guarded already
};

} // namespace heddle
