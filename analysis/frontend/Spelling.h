#pragma once

#include "Macros.h"
#include "SourceMap.h"

namespace heddle {

/// Decides whether a freshly lowered node's range spells exactly that node, and which of its children do.
/// A child that is one whole macro invocation is wrapped in a Macro node. Errs towards "no text".
void settleSpelling(Node& node, const SourceMap& sources, const Macros& macros);

} // namespace heddle
