#pragma once

#include "BareInputs.h"
#include "analysis/ir/KernelFacts.h"
#include "analysis/support/Result.h"

namespace heddle {

/// A host function that takes a kernel's parameters, and launches it with as many threads as they call for.
struct LaunchFunction {
    std::string name;
    std::string definition;
    Dim3 block{1, 1, 1};
    std::array<Polynomial, 3> threads{1, 1, 1}; ///< in terms of the parameters
};

/// Fails with what the user must say, or why nothing would help.
Result<LaunchFunction> launchFunctionFor(const Program& program, const Function& kernel, const BareInputs& inputs,
                                         std::set<std::string>& newNames);

} // namespace heddle
