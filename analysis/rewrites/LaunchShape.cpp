// Before:  k<<<grid, block>>>(...)
// After:   k_tuned<<<tunedGrid, dim3(64, 2)>>>(extentX, extentY, ...), whose surplus threads return at once
//
// Blocks narrower than a warp spread a few threads over more multiprocessors.
// Needs: threads that do not cooperate. The grid's limits on y and z are guarded.

#include "LogicalThreads.h"
#include "Rewrite.h"

#include <algorithm>
#include <cmath>

namespace heddle {

namespace {

constexpr uint32_t maxThreads = 1024;
constexpr uint32_t maxDepth = 8;
constexpr uint32_t minCoarseWidth = 4;
constexpr uint32_t maxItemsInLargeBlocks = 4;
constexpr uint32_t warpSize = 32;

/// Powers of two, those nearest to what usually wins first: 128 threads in rows of a warp.
std::vector<Dim3> shapesFor(const ThreadMapping& mapping)
{
    const size_t axisCount = mapping.axes.size();
    std::vector<Dim3> shapes;
    for (uint32_t x = 1; x <= maxThreads; x *= 2) {
        for (uint32_t y = 1; y <= (axisCount > 1 ? maxThreads : 1); y *= 2) {
            for (uint32_t z = 1; z <= (axisCount > 2 ? maxDepth : 1) && x * y * z <= maxThreads; z *= 2)
                shapes.push_back({x, y, z});
        }
    }
    // With several items a thread, each width is compiled apart, and partial warps would only repeat the coarsening.
    if (volumeOf(mapping.items) > 1)
        std::erase_if(shapes,
                      [](const Dim3& shape) { return shape[0] < minCoarseWidth || volumeOf(shape) < warpSize; });
    // Large tiles need more registers than the threads of a large block can have.
    if (volumeOf(mapping.items) > maxItemsInLargeBlocks && axisCount > 1)
        std::erase_if(shapes, [](const Dim3& shape) { return volumeOf(shape) > maxThreads / 4; });
    std::ranges::stable_sort(shapes, {}, [&](const Dim3& shape) {
        const double fromWarpRows = axisCount > 1 ? std::abs(std::log2(shape[0] / 32.0)) : 0;
        return std::abs(std::log2(double(volumeOf(shape)) / 160)) + fromWarpRows / 2 + std::log2(shape[2]) / 4;
    });
    return shapes;
}

Refusable<Offer> prepare(const Draft& draft)
{
    const ThreadMapping mapping = mappingOf(draft);
    if (std::optional<Refusal> obstacle = mappingObstacle(draft, mapping.axes))
        return *obstacle;
    Offer offer{.range = draft.site->nameRange,
                .description = "run the same threads in blocks of another shape",
                .settings = {}};
    for (const Dim3& shape : shapesFor(mapping))
        offer.settings.push_back(toString(shape));
    return offer;
}

Refusable<Draft> apply(Draft draft, const std::string& setting)
{
    draft.mapping = mappingOf(draft);
    for (const Dim3& shape : shapesFor(*draft.mapping)) {
        if (toString(shape) == setting)
            draft.mapping->block = shape;
    }
    draft.changes.push_back("blocks of " + setting);
    return draft;
}

} // namespace

const Rewrite launchShape{"launch-shape", "Launch shape", prepare, apply};

} // namespace heddle
