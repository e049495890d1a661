#pragma once

#include "Draft.h"

/// Takes a body apart into statements that can be moved one by one.
namespace heddle {

/// The statements of a block or sequence, or a lone statement. Comments between them become Verbatim nodes,
/// and each declarator a declaration of its own where its type can be spelled apart.
Refusable<std::vector<NodePtr>> statementsOf(const NodePtr& body);

/// Turns a last `if (c) { ... }` into `if (!(c)) return; ...`, as often as that goes.
Refusable<std::vector<NodePtr>> withGuardsAsReturns(std::vector<NodePtr> statements);

/// A local's declaration as its author spelled it: `float *` before the name and `[4]` after it.
struct Declarator {
    std::string before;
    std::string after;
};
/// Nothing for a declaration that cannot be made apart from its value, such as that of a reference or an `auto`.
std::optional<Declarator> declaratorOf(const NodePtr& declarations);

} // namespace heddle
