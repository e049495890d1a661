#pragma once

#include "Draft.h"

namespace heddle {

/// A kernel whose grid-stride loops have become plain tests.
struct Unstrided {
    Draft draft;
    SourceRange firstLoop;
    std::vector<std::string> counters; ///< outermost first
};

/// The part of loop-to-grid that needs no free axis. Threads must be free, and overlap must be excluded by the caller.
Refusable<Unstrided> withoutGridStrides(const Draft& draft);

} // namespace heddle
