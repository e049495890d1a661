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

/// The words of `text`, and those of every macro that they lead to.
std::set<std::string_view> wordsBehind(std::string_view text, const Program& program);

/// The launcher's expression for a value with at most two symbols in each term.
NodePtr expressionOf(const Polynomial& value, const LaunchSymbols& symbols);

/// Guards the conditions, and the values of the macros that the polynomials took for plain numbers.
void requireConditions(Draft& draft, const KernelFacts& facts, const Conditions& conditions,
                       const LaunchSymbols& symbols);

} // namespace heddle
