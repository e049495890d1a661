#pragma once

#include "Contractions.h"
#include "analysis/rewrites/Draft.h"

namespace heddle {

/// Spells out, with `__fmaf_rn` and its kin, each of the original's choices that the draft's build made otherwise.
/// Gives the draft back unchanged if the two agree, and refuses where a choice cannot be told or spelled.
/// A pin can move other choices, so the result must be probed and pinned again.
Refusable<Draft> pinRounding(Draft draft, const Contractions& original, const Contractions& variant);

/// Gives `draft` the pins of `pinned`, a draft whose kernel had the same text before it was pinned.
void adoptPins(Draft& draft, const Draft& pinned);

} // namespace heddle
