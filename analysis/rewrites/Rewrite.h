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
    /// How the search treats it.
    enum class Role : uint8_t {
        Tuning, ///< is tried on the plans that lead
        Enabling, ///< rarely hurts, and lets others gain, so every starting plan has it
        Structural, ///< changes what a thread does, so starting plans come with and without it
    };

    std::string_view id;
    std::string_view title;
    /// Decides cheaply, and changes nothing.
    Refusable<Offer> (*prepare)(const Draft& draft);
    /// May assume that `prepare` offered this setting for this draft.
    Refusable<Draft> (*apply)(Draft draft, const std::string& setting);
    Role role = Role::Tuning;
    size_t seedCount = 1; ///< the settings of a structural rewrite that starting plans use
    bool reorders = false; ///< it changes the order of floating-point operations, so it needs `--reorder`
};

extern const Rewrite specialiseValues;
extern const Rewrite padSharedArrays;
extern const Rewrite constantTables;
extern const Rewrite splitSums;
extern const Rewrite privateFloatAtomics;
extern const Rewrite restrictPointers;
extern const Rewrite readOnlyLoads;
extern const Rewrite loopToGrid;
extern const Rewrite unflattenPosition;
extern const Rewrite registerAccumulators;
extern const Rewrite privateAtomics;
extern const Rewrite unrollLoops;
extern const Rewrite axisOrder;
extern const Rewrite coarsenThreads;
extern const Rewrite mergeThreads;
extern const Rewrite mergeBlocks;
extern const Rewrite vectorAccesses;
extern const Rewrite carryValues;
extern const Rewrite interiorPath;
extern const Rewrite haloTiles;
extern const Rewrite transposeStores;
extern const Rewrite persistentGrid;
extern const Rewrite launchShape;
extern const Rewrite stageLoads;
extern const Rewrite launchBounds;

} // namespace heddle
