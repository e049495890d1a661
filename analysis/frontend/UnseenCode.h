#pragma once

#include "Macros.h"
#include "SourceMap.h"

namespace heddle {

/// See Function::unseenCode. The function's body must be lowered.
SourceRange unseenCodeOf(const Function& function, bool isOnDevice, const SourceMap& sources, const Macros& macros,
                         const Outline& outline);

} // namespace heddle
