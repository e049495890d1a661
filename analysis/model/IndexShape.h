#pragma once

#include "AccessAnalysis.h"
#include "LaunchSetting.h"

namespace heddle {

/// One variable of an index, which takes the values `first` to `first + count - 1`.
struct Dimension {
    enum class Kind : uint8_t { Thread, Block, Loop };

    Kind kind = Kind::Thread;
    size_t which = 0; ///< the axis, or the loop's index in KernelFacts::loops
    int64_t stride = 0; ///< in bytes
    int64_t count = 1;
    int64_t first = 0;
};

/// An access's offset in one launch, as `base` plus a multiple of each dimension's variable.
struct IndexShape {
    int64_t base = 0;
    int64_t bytes = 0;
    std::vector<Dimension> dimensions; ///< three of threads, three of blocks, then the loops from the outermost
    bool isExact = true; ///< false where clamps or odd guards were looked through

    /// The logical threads that pass the guards on each axis where the index follows `blockIdx * blockDim +
    /// threadIdx`; a count of 0 on the other axes.
    std::array<Dimension, 3> logical{};

    const Dimension& thread(size_t axis) const { return dimensions[axis]; }
    const Dimension& block(size_t axis) const { return dimensions[3 + axis]; }
    /// The loops and the threads of the grid, with logical threads as one dimension.
    std::vector<Dimension> overGrid() const;
    /// The loops alone, or with the threads of one block.
    std::vector<Dimension> overThread() const;
    std::vector<Dimension> overBlock() const;
};

/// `trips` has the iterations of each of `facts.loops`. Gives nothing unless the offset is linear, clamps aside.
std::optional<IndexShape> shapeOf(const Access& access, const KernelFacts& facts, const LaunchSetting& launch,
                                  const std::vector<std::optional<int64_t>>& trips);

/// Exact where the dimensions nest or overlap evenly, and otherwise an upper bound on the bytes.
Footprint footprintOf(std::vector<Dimension> dimensions, int64_t bytes);

/// Whether threads, and which, are known to give the offset one value. It cannot tell Warp from None.
AccessAnalysis::Uniformity uniformityOf(const Polynomial& offset, const LaunchSetting& launch);

} // namespace heddle
