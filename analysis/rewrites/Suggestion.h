#pragma once

#include "analysis/ir/Program.h"

namespace heddle {

/// One rewrite, as it stands for one launch site: offered, or refused with the reason.
struct Suggestion {
    std::string rewrite; ///< its id
    std::string title;
    const LaunchSite* site = nullptr;
    bool isOffered = false;
    bool isPredictedToGain = false;
    SourceRange range; ///< what it would change, or what blocks it
    std::string text; ///< what it would do, or why it cannot
    std::vector<std::string> rewritesToTry; ///< itself, and the rewrites whose parameters it needs tuned with it
};

/// Every rewrite that has something to apply to, for every site: predicted gains first, refusals last.
std::vector<Suggestion> suggestRewrites(const Program& program);

} // namespace heddle
