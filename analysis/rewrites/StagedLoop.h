#pragma once

#include "ThreadPlacement.h"

namespace heddle {

/// One staged element's tile: `depth` rows of `pitch` elements, with a slot for each distinct address in the block.
struct TileShape {
    int64_t slots = 1;
    int64_t pitch = 1;
    bool isBySlot = false; ///< it is turned, so that a thread reads several iterations' elements at once
};

TileShape tileShapeOf(const StagedLoad& load, const Draft& draft);

/// What spelling a staged loop needs from the jam around it.
struct JamCalls {
    std::function<std::string(const NodePtr&)> print;
    /// The statements, run by each live item.
    std::function<std::string(const std::vector<NodePtr>&)> forLiveItems;
    /// The lines of a loop's body, for a thread with a live item. With `mayRunDeadItems`, its others run them too.
    std::function<std::string(const std::vector<NodePtr>& statements, bool mayRunDeadItems)> body;
    std::string hasLiveItem; ///< a condition
};

/// A block that does what `loop` does, through the template in StagingSource.h. All threads of the block must reach
/// it together. `pragma` is the directive before the loop, or empty.
std::string spellStagedLoop(Draft draft, Realisation& real, const ThreadPlacement& placement, const NodePtr& loop,
                            const std::string& pragma, const JamCalls& jam);

} // namespace heddle
