#pragma once

#include "analysis/ir/Program.h"
#include "core/worker/Messages.h"

/// Captured data can hide a wrong variant: symmetric inputs hide swapped indices, and a factor of 1 hides a changed
/// rounding. So checks also run with every floating-point number moved a little.
namespace heddle {

/// Where the snapshot holds floating-point numbers, going by the kernel's types. Memory of mixed types is left out.
std::vector<FloatField> floatFieldsOf(const Function& kernel, const Snapshot& snapshot);

/// The arguments with their floating-point numbers moved, the same way each time.
std::vector<std::string> perturbedArguments(const Function& kernel, std::vector<std::string> arguments);

} // namespace heddle
