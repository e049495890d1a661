#pragma once

#include "analysis/checks/Finding.h"
#include "analysis/ir/Program.h"

namespace heddle {

/// What can be said of one kernel without running it.
struct KernelAnalysis {
    const Function* kernel = nullptr;
    std::vector<Finding> findings;
};

} // namespace heddle
