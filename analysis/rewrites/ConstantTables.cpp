#include "Rewrite.h"

namespace heddle {

const Rewrite constantTables{"constant", "Constant memory",
                             [](const Draft& draft) -> Refusable<Offer> { return draft.moot("not built"); }, nullptr};

} // namespace heddle
