#pragma once

#include "analysis/model/IndexShape.h"
#include "analysis/rewrites/Draft.h"

namespace heddle {

/// How a draft's logical threads lie on the hardware in one launch. Everything is by hardware axis.
struct Layout {
    std::array<size_t, 3> axes{0, 1, 2}; ///< the logical axis that each carries
    Dim3 block{1, 1, 1};
    Dim3 items{1, 1, 1};
    Dim3 runs{1, 1, 1}; ///< this many of a thread's items are neighbours; such runs lie a block apart
    uint32_t teams = 1; ///< the launched block has this many times the threads, and the others only help to load
    size_t mergedAxis = 0;
    uint32_t mergedBlocks = 1; ///< the original's blocks that one block runs; each adds a set of items
    std::array<double, 3> grid{1, 1, 1};
    double logicalThreads = 1;

    double blocks() const { return grid[0] * grid[1] * grid[2]; }
    double threadsPerBlock() const { return double(volumeOf(block)); }
    double launchedThreadsPerBlock() const { return threadsPerBlock() * teams; }
    double itemsPerThread() const { return double(volumeOf(items)) * mergedBlocks; }
    double warpsPerBlock() const;
    double warps() const { return blocks() * warpsPerBlock(); }

    /// What a block's first warp asks for with one access.
    Request requestOf(const IndexShape& shape) const;
    /// How the access moves over one thread's items in one of the merged blocks, and over all the items of a block.
    std::vector<Dimension> overItems(const IndexShape& shape) const;
    std::vector<Dimension> overBlock(const IndexShape& shape) const;
};

/// `launch` runs the draft's logical threads as the original would.
Layout layoutOf(const Draft& draft, const LaunchSetting& launch);

} // namespace heddle
