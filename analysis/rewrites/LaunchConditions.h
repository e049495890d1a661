#pragma once

#include "Draft.h"
#include "analysis/ir/Ranges.h"

/// Ties proofs over polynomials to a draft: what its launcher can name, and the guards that it then tests.
namespace heddle {

/// Fails where the polynomials may not follow the kernel's arithmetic, in this build or another.
Refusable<LaunchSymbols> launchSymbolsOf(const Draft& draft, const KernelFacts& facts);

/// Makes a symbol of the constant expression `spelling`, if the launcher can name it too.
std::optional<Polynomial> addConstant(LaunchSymbols& symbols, const Draft& draft, std::string_view spelling,
                                      int64_t value);

/// The first match in the draft's body, or else in a callee.
NodePtr findNodeRun(const Draft& draft, const KernelFacts& facts, const std::function<bool(const NodePtr&)>& matches);

/// Whether the root is declared with a type that no other build can change.
bool hasFixedType(const Draft& draft, const Root& root);

/// The words of `text`, and those of every macro that they lead to.
std::set<std::string_view> wordsBehind(std::string_view text, const Program& program);

/// The launcher's expression for a value with at most two symbols in each term.
NodePtr expressionOf(const Polynomial& value, const LaunchSymbols& symbols);
/// The same for any value, in floating-point arithmetic, which cannot wrap.
NodePtr realExpressionOf(const Polynomial& value, const LaunchSymbols& symbols);

/// The launcher's tests that all the conditions hold.
std::vector<NodePtr> testsOf(const Conditions& conditions, const LaunchSymbols& symbols);
void requireConditions(Draft& draft, const Conditions& conditions, const LaunchSymbols& symbols);

} // namespace heddle
