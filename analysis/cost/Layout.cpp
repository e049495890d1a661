#include "Layout.h"

#include <algorithm>
#include <cmath>

namespace heddle {

double Layout::warpsPerBlock() const
{
    return std::ceil(threadsPerBlock() / lanesPerWarp);
}

Request Layout::requestOf(const IndexShape& shape) const
{
    Request request{.bytes = int(std::min<int64_t>(shape.bytes, maxLaneBytes))};
    for (uint32_t lane = 0; lane < std::min<uint64_t>(volumeOf(block), lanesPerWarp); ++lane) {
        request.lanes |= LaneMask{1} << lane;
        const Dim3 thread{lane % block[0], lane / block[0] % block[1], lane / block[0] / block[1]};
        for (size_t axis = 0; axis < 3; ++axis)
            request.offsets[lane] += shape.thread(axes[axis]).stride * thread[axis] * runs[axis];
    }
    return request;
}

std::vector<Dimension> Layout::overItems(const IndexShape& shape) const
{
    std::vector<Dimension> dimensions;
    for (size_t axis = 0; axis < 3; ++axis) {
        const int64_t stride = shape.thread(axes[axis]).stride;
        dimensions.push_back({Dimension::Kind::Thread, axis, stride, runs[axis]});
        if (items[axis] > runs[axis])
            dimensions.push_back(
                {Dimension::Kind::Thread, axis, stride * block[axis] * runs[axis], items[axis] / runs[axis]});
    }
    return dimensions;
}

std::vector<Dimension> Layout::overBlock(const IndexShape& shape) const
{
    std::vector<Dimension> dimensions(3);
    for (size_t axis = 0; axis < 3; ++axis)
        dimensions[axis] = {Dimension::Kind::Thread, axis, shape.thread(axes[axis]).stride, block[axis] * items[axis]};
    dimensions.push_back({Dimension::Kind::Block, mergedAxis, shape.block(mergedAxis).stride, mergedBlocks});
    return dimensions;
}

Layout layoutOf(const Draft& draft, const LaunchSetting& launch)
{
    const Dim3& grid = launch.grid.value;
    const Dim3& block = launch.block.value;
    Layout layout{.block = block, .logicalThreads = double(volumeOf(grid)) * double(volumeOf(block))};
    if (draft.mapping) {
        std::vector<int> axes = draft.mapping->axes;
        for (int unused = 0; unused < 3; ++unused) {
            if (!std::ranges::contains(axes, unused))
                axes.push_back(unused);
        }
        std::ranges::copy(axes, layout.axes.begin());
        layout.block = draft.mapping->block;
        layout.items = draft.mapping->items;
        layout.runs = layout.items;
        layout.teams = draft.mapping->teams;
    } else if (draft.merge) {
        layout.items[draft.merge->axis] = draft.merge->count;
        layout.block[draft.merge->axis] = std::max(block[draft.merge->axis] / draft.merge->count, 1U);
    }
    layout.runs[0] = draft.run;
    for (size_t axis = 0; axis < 3; ++axis) {
        const double extent = double(grid[layout.axes[axis]]) * block[layout.axes[axis]];
        layout.grid[axis] = std::ceil(extent / (double(layout.block[axis]) * layout.items[axis]));
    }
    if (draft.blockMerge) {
        layout.mergedAxis = draft.blockMerge->axis;
        layout.mergedBlocks = draft.blockMerge->count;
        layout.grid[layout.mergedAxis] = std::ceil(layout.grid[layout.mergedAxis] / layout.mergedBlocks);
    }
    return layout;
}

} // namespace heddle
