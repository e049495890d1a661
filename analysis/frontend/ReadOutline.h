#pragma once

#include "SourceMap.h"

namespace heddle {

/// For each header's path, whether it is the user's. Asking Clang takes milliseconds, so reparses keep the answers.
using HeaderOwners = std::map<std::string, bool>;

/// Fills the program's outline and names, and the source map's macro invocations.
/// Returns the definitions of the user's functions, templates left out.
std::vector<CXCursor> readOutline(CXTranslationUnit unit, SourceMap& sources, Program& program, HeaderOwners& owners);

} // namespace heddle
