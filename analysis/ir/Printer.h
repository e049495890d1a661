#pragma once

#include "Node.h"

#include <optional>

namespace heddle {

/// Source text for a node. What a rewrite left alone keeps its spelling and comments. Lines after the first are
/// indented as if the first began in column 1, and new levels by `indentUnit`.
/// Gives nothing where a change lies so deep in a macro that printing it would lose a name.
std::optional<std::string> print(const NodePtr& node, std::string_view indentUnit = "    ");

/// The same for text that only a compiler will read, where names may give way to their present values.
std::optional<std::string> printExpanding(const NodePtr& node);

/// An expression spelled from its own operator and its children, whatever its range holds.
std::optional<std::string> printFromParts(const Node& expression);

/// Text for messages. Macros are expanded where that is the only way to show the node.
std::string describe(const NodePtr& node);

} // namespace heddle
