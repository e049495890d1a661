#pragma once

#include "Analyzer.h"

namespace heddle {

/// The model's advice on an array or a launch, an offered rewrite, or both where the rewrite carries the advice out.
struct Recommendation {
    const Function* kernel = nullptr;
    std::string title;
    std::string evidence; ///< empty for a rewrite that no advice names
    double gain = 1; ///< predicted; 1 where none is
    bool isChange = true; ///< false where the advice is to leave things as they are
    SourceRange range;
    const Suggestion* suggestion = nullptr; ///< offered or refused; null if no rewrite does this
    std::string plan; ///< shows the change, as `--apply` takes it; empty unless it is offered
    std::vector<std::string> rewritesToTry;
    bool reorders = false; ///< floating-point arithmetic; it has a plan only if that is allowed
};

/// The greatest predicted gain first, then other offers, what stays, and refusals. They point into `analysis`.
std::vector<Recommendation> recommendationsOf(const Analysis& analysis, bool mayReorder);

} // namespace heddle
