#pragma once

#include "analysis/rewrites/TunedKernel.h"

namespace heddle {

/// The draft with each floating-point +, - and * moved into an inline function on a line of its own. Built with
/// line information, its PTX tells which operation of the source each instruction came from.
/// Gives nothing if the body cannot be spelled that way.
std::optional<DeviceUnit> probeUnit(const Draft& draft);

/// Whether this is a floating-point `+`, `-`, `+=` or `-=`.
bool isFloatingSum(const Node& node);

} // namespace heddle
