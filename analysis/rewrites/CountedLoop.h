#pragma once

#include "analysis/ir/Node.h"

#include <optional>

namespace heddle {

/// The parts of `for (counter = start; counter < bound; counter += step)`, with any of the four comparisons.
struct CountedLoop {
    NodePtr counter;
    NodePtr start; ///< null unless the header does nothing else first, and this can stand wherever the counter does
    NodePtr bound;
    int64_t step = 1;
    bool includesBound = false;
};

/// Nothing unless the step is a plain number that moves the counter towards the bound.
std::optional<CountedLoop> countedLoopOf(const Node& loop);

} // namespace heddle
