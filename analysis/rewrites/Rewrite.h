#pragma once

#include "Draft.h"

namespace heddle {

/// What a rewrite can do to a draft.
struct Offer {
    SourceRange range;
    std::string description;
    std::vector<std::string> settings{""}; ///< the most promising first
    bool isPredictedToGain = false; ///< with the first setting
};

struct Rewrite {
    std::string_view id;
    std::string_view title;
    /// Decides cheaply, and changes nothing.
    Refusable<Offer> (*prepare)(const Draft& draft);
    /// May assume that `prepare` offered this setting for this draft.
    Refusable<Draft> (*apply)(Draft draft, const std::string& setting);
};

extern const Rewrite specialiseValues;
extern const Rewrite restrictPointers;
extern const Rewrite readOnlyLoads;
extern const Rewrite registerAccumulators;
extern const Rewrite privateAtomics;
extern const Rewrite unrollLoops;
extern const Rewrite axisOrder;
extern const Rewrite coarsenThreads;
extern const Rewrite mergeThreads;
extern const Rewrite launchShape;

} // namespace heddle
