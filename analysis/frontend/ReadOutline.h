#pragma once

#include "SourceMap.h"

namespace heddle {

/// Fills the program's outline and names, and the source map's macro invocations.
/// Returns the definitions of the user's functions, templates left out.
std::vector<CXCursor> readOutline(CXTranslationUnit unit, SourceMap& sources, Program& program);

} // namespace heddle
