#pragma once

#include "analysis/ir/Program.h"

/// What only the text tells about names: the IR has no nodes for typedefs, enumerators or the operand of `sizeof`.
namespace heddle {

/// Whether `node` declares a type, an alias or enumerators.
bool declaresType(const NodePtr& node);

/// Whether `code` may declare one of the names in `expression`, which would then mean something else outside `code`.
bool mayDeclareNameOf(const NodePtr& code, const NodePtr& expression, const Program& program);

/// Whether `code` may take the size of `variable`.
bool mayTakeSizeOf(const NodePtr& code, const Variable& variable, const Program& program);

/// Whether another build may change the type, since it is deduced, or spelled with a macro or a name of the user's.
bool hasChangeableType(const Variable& variable, const Program& program);
/// The same for the type that a written cast gives, or that a call returns.
bool hasChangeableType(const Node& castOrCall, const Program& program);

} // namespace heddle
