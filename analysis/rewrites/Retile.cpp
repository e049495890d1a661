#include "Rewrite.h"

namespace heddle {

const Rewrite retile{"tile-size", "Another tile size",
                     [](const Draft& draft) -> Refusable<Offer> { return draft.moot("not built"); }, nullptr};

} // namespace heddle
