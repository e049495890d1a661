#pragma once

#include "analysis/ir/Node.h"

/// How locals and jumps tie the iterations of a loop together.
namespace heddle {

bool holds(const NodePtr& whole, const NodePtr& part);
bool declares(const NodePtr& code, const Variable* variable);
NodePtr findUse(const NodePtr& code, const Variable* variable);

/// The variables from outside `code` that it assigns by name.
std::vector<const Variable*> outerAssignments(const NodePtr& code);
/// A use that may see the value from before `code`.
NodePtr findCarriedUse(const NodePtr& code, const Variable* variable);
/// A `return`, or a `break` or `continue` that belongs to a loop around `code`.
NodePtr findJumpOut(const NodePtr& code, bool isInLoop = false, bool isInSwitch = false);

} // namespace heddle
