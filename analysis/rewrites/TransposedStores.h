#pragma once

#include "ThreadPlacement.h"

namespace heddle {

/// Sends the draft's transposed stores to their tiles. The closing code writes those out.
TableCode realiseTransposedStores(Draft& draft, Realisation& real, const ThreadPlacement& placement);

} // namespace heddle
