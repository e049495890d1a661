#pragma once

#include "SourceFile.h"

namespace heddle {

/// The preprocessor directives of a file, each with its continuation lines.
std::vector<SourceRange> directivesIn(const SourceFile& file);

} // namespace heddle
