#pragma once

#include "Ranges.h"

/// Proofs that two accesses to one root, made by one thread, touch different bytes. `known` holds what is true of
/// the whole launch.
namespace heddle {

/// In whichever iterations of their loops they run.
Proof proveApart(const Ranges& known, const Access& one, const Access& other, Latitude latitude);

/// Where they run in different iterations of `loop`, which lies around both.
Proof proveApartAcross(const Ranges& known, const Loop& loop, const Access& one, const Access& other,
                       Latitude latitude);

} // namespace heddle
