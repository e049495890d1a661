#pragma once

#include "LaunchConditions.h"

namespace heddle {

struct Windows {
    std::vector<Window> windows;
    Conditions conditions; ///< the values that the distances were worked out for, and that rows are long enough
    LaunchSymbols symbols;
};

/// The arrays that each interior thread reads at several small distances from its own element.
Windows windowsOf(const Draft& draft);

} // namespace heddle
