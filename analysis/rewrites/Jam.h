#pragma once

#include "ThreadPlacement.h"

namespace heddle {

struct JamInput {
    std::set<const Variable*> escaped; ///< KernelFacts::escaped of the logical body
    VariablePtr isInterior; ///< the flag that the body reads where it has an interior path
    NodePtr interiorTest; ///< null if every live thread may take that path
    std::string blockOpening; ///< lines that a block runs before it, if all its threads take it; else none does
    PrintNode printNode;
};

/// The statements by which one hardware thread runs several logical threads, its items, side by side:
///
///     float sum = 0;                       float sum[items];
///     for (int k = 0; k < n; k++)    ->    for (item...) sum[item] = 0;
///         sum += a[i * n + k] * b[k];      for (int k = 0; k < n; k++)
///                                              for (item...) sum[item] += a[i[item] * n + k] * b[k];
///
/// Each item keeps the order of its own operations, and nothing but barriers orders different items, so this needs
/// no proof about memory. Loops and barriers that all items share stay single, and the compiler merges equal loads.
/// The result never returns.
Refusable<std::string> jam(Draft& draft, Realisation& real, const ThreadPlacement& placement, const JamInput& input);

/// The refusal for a change that the printer cannot spell.
Refusal unprintable(const SourceRange& range);

} // namespace heddle
