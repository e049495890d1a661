#pragma once

#include "Realisation.h"

namespace heddle {

/// The statements that tell a hardware thread which logical thread it runs.
struct ThreadPlacement {
    std::vector<NodePtr> constants; ///< for all items
    VariablePtr item; ///< counts a hardware thread's logical threads, up to `itemCount`
    VariablePtr itemCount;
    std::vector<NodePtr> coordinates; ///< declarations, in terms of `item` where there are items
    std::array<std::string, 3> placeInBlock; ///< of an item among the block's, by hardware axis
    NodePtr extentTest; ///< returns from a thread that the original launch lacks; null if there is none
    std::string tileLoop; ///< the head of the loop in which a persistent block takes its tiles; else empty

    /// An expression, already printed, that may differ between items.
    NodePtr perItem(std::string text, const Type* type) const;
};

/// Carries out the draft's mapping or merge: its body then reads the coordinates in place of builtins,
/// and its guards and `real` get the new launch.
ThreadPlacement placeThreads(Draft& draft, Realisation& real, bool hasItems);

/// The text for a hardware thread's number in its block.
std::string rankInBlock(const ThreadMapping& mapping);

} // namespace heddle
