#pragma once

#include "analysis/rewrites/Plan.h"

namespace heddle {

/// Fails for a rewrite that reorders floating-point arithmetic, unless that is allowed.
Status checkReordering(const Rewrite& rewrite, bool mayReorder);

/// The rewrites that `onlyIds` names, or all that are allowed if it is empty, in the order of allRewrites().
/// Fails if it names one that is unknown or not allowed.
Result<std::vector<const Rewrite*>> usableRewrites(const std::vector<std::string>& onlyIds, bool mayReorder);

} // namespace heddle
