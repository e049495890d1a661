#pragma once

#include "Macros.h"
#include "SourceMap.h"

namespace heddle {

struct LaunchBounds {
    SourceRange range; ///< nowhere if the kernel has none
    bool isRemovable = false; ///< the range lies in the definition, and stands for nothing else
};

LaunchBounds launchBoundsOf(const Function& kernel, const SourceMap& sources, const Macros& macros,
                            const Outline& outline);

} // namespace heddle
