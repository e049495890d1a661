#pragma once

#include "Draft.h"

/// Takes a body apart into statements that can be moved one by one.
namespace heddle {

/// The statements of a block or sequence, or a lone statement. Comments between them become Verbatim nodes,
/// and each declarator a declaration of its own where its type can be spelled apart.
Refusable<std::vector<NodePtr>> statementsOf(const NodePtr& body);

/// The top-level statements of a kernel's body as a jam takes them: without barriers, guards become returns.
Refusable<std::vector<NodePtr>> topStatementsOf(const NodePtr& body);

/// The number of statements up to the last that may return.
size_t entryLengthOf(const std::vector<NodePtr>& statements);

/// Whether a declaration may run for a thread that would not have reached it.
bool isHarmless(const NodePtr& statement);

/// A local's declaration as its author spelled it: `float *` before the name and `[4]` after it.
struct Declarator {
    std::string before;
    std::string after;
};
/// Nothing for a declaration that cannot be made apart from its value, such as that of a reference or an `auto`.
std::optional<Declarator> declaratorOf(const NodePtr& declarations);

} // namespace heddle
