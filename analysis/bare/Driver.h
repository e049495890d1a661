#pragma once

#include "MadeUpArguments.h"

namespace heddle {

struct DrivenKernel {
    std::string kernel; ///< unqualified
    std::string launchFunction;
    std::vector<MadeUpArgument> arguments;
};

/// A `main` that calls each launch function once, reads every buffer back and prints a digest of it.
std::string driverFor(const std::vector<DrivenKernel>& kernels);

} // namespace heddle
