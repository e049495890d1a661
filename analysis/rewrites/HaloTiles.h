#pragma once

#include "ThreadPlacement.h"

namespace heddle {

struct HaloCode {
    std::string declarations; ///< every line begins with a line break
    std::string fill; ///< for a block all of whose threads lie inside
};

/// Makes the draft's windowed loads read their tiles where `isInterior` holds.
HaloCode realiseHalos(Draft& draft, Realisation& real, const ThreadPlacement& placement, const VariablePtr& isInterior);

} // namespace heddle
