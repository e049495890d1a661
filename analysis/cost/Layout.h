#pragma once

#include "analysis/model/IndexShape.h"
#include "analysis/rewrites/Draft.h"

namespace heddle {

/// How a draft's logical threads lie on the hardware in one launch. Everything is by hardware axis.
struct Layout {
    std::array<size_t, 3> axes{0, 1, 2}; ///< the logical axis that each carries
    Dim3 block{1, 1, 1};
    Dim3 items{1, 1, 1};
    std::array<bool, 3> areItemsAdjacent{}; ///< otherwise a thread's items lie a block apart
    std::array<double, 3> grid{1, 1, 1};
    double logicalThreads = 1;

    double blocks() const { return grid[0] * grid[1] * grid[2]; }
    double threadsPerBlock() const { return double(volumeOf(block)); }
    double itemsPerThread() const { return double(volumeOf(items)); }
    double warpsPerBlock() const;
    double warps() const { return blocks() * warpsPerBlock(); }

    /// What a block's first warp asks for with one access.
    Request requestOf(const IndexShape& shape) const;
    /// How the access moves over one thread's items, and over all the items of a block.
    std::vector<Dimension> overItems(const IndexShape& shape) const;
    std::vector<Dimension> overBlock(const IndexShape& shape) const;
};

/// `launch` runs the draft's logical threads as the original would.
Layout layoutOf(const Draft& draft, const LaunchSetting& launch);

} // namespace heddle
