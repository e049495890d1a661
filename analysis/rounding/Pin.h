#pragma once

#include "Contractions.h"
#include "analysis/rewrites/Draft.h"

namespace heddle {

/// The original's choices, by the id of the sum.
using Pins = std::map<int, Contraction>;

/// The original's choices that the draft's build made otherwise. Refuses where one cannot be told or spelled.
Refusable<Pins> findPins(const Draft& draft, const Contractions& original, const Contractions& variant);

/// Spells the choices out with `__fmaf_rn` and its kin. That can move others, so the result must be probed again.
Refusable<Draft> withPins(Draft draft, const Pins& wanted);

} // namespace heddle
