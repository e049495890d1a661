#include "Rewrite.h"

namespace heddle {

const Rewrite privateFloatAtomics{"private-sums",
                                  "Sum in shared memory",
                                  [](const Draft& draft) -> Refusable<Offer> { return draft.moot("not built"); },
                                  nullptr,
                                  Rewrite::Role::Structural,
                                  1,
                                  true};

} // namespace heddle
