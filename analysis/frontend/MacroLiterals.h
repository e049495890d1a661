#pragma once

#include "Macros.h"
#include "SourceMap.h"

namespace heddle {

/// Makes an integer Literal a Constant if a constant macro spells it, however deep inside other macros.
void keepMacroSymbolic(Node& literal, CXCursor cursor, SourceMap& sources, const Macros& macros);

} // namespace heddle
