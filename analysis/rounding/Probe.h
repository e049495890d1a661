#pragma once

#include "Contractions.h"
#include "analysis/rewrites/TunedKernel.h"

namespace heddle {

/// The draft with each floating-point +, - and * moved into an inline function on a line of its own. Built with
/// line information, its PTX tells which operation of the source each instruction came from.
/// Gives nothing if the body cannot be spelled that way.
std::optional<DeviceUnit> probeUnit(const Draft& draft);

/// Each floating-point `+`, `-`, `+=` and `-=` of the original kernel and its callees that is not a constant, by id.
std::map<int, NodePtr> floatingSumsOf(const Draft& draft);
SumOperands sumOperandsOf(const Draft& draft);

} // namespace heddle
