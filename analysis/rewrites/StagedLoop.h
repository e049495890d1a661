#pragma once

#include "ThreadPlacement.h"

namespace heddle {

/// One staged load's tile: `depth` rows of `pitch` elements, with a slot for each distinct address in the block.
struct TileShape {
    int64_t slots = 1;
    int64_t pitch = 1;
    int64_t loadsPerThread = 1;
};

TileShape tileShapeOf(const StagedLoad& load, const ThreadMapping& mapping, int64_t depth);

/// What spelling a staged loop needs from the jam around it.
struct JamCalls {
    std::function<std::string(const NodePtr&)> print;
    /// The statements, run by each live item.
    std::function<std::string(const std::vector<NodePtr>&)> forLiveItems;
    /// A loop's body, braces included. With `mayRunDeadItems`, items that have returned run it too.
    std::function<std::string(const NodePtr& body, bool mayRunDeadItems)> body;
};

/// A block that does what `loop` does, which all threads of the block must reach together:
///
///     each live item notes where its walk through each array begins;
///     fetch the first tile into registers;
///     for each whole tile: store it to shared memory, fetch the next, run `depth` iterations on the stored one;
///     run the remaining iterations as they were written.
///
/// `pragma` is the directive for the iterations on a tile, or empty.
std::string spellStagedLoop(Draft draft, const ThreadPlacement& placement, const NodePtr& loop,
                            const std::string& pragma, const JamCalls& jam);

} // namespace heddle
