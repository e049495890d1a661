#include "Rewrite.h"

namespace heddle {

const Rewrite splitSums{"split-sum",
                        "Split a sum over a warp",
                        [](const Draft& draft) -> Refusable<Offer> { return draft.moot("not built"); },
                        nullptr,
                        Rewrite::Role::Structural,
                        1,
                        true};

} // namespace heddle
