#include "Samples.h"

#include "Warp.h"

#include <algorithm>
#include <cmath>

namespace heddle {

namespace {

// About a millisecond for each kernel, so that a file can be analysed between two keystrokes.
constexpr int64_t stepBudget = 16000;
constexpr int64_t minWarps = 4;
constexpr int64_t maxWarps = 32;
constexpr double edgeShare = 0.001;

/// The `index`th of a sequence of blocks that covers the grid evenly wherever it stops.
Dim3 spreadBlock(const Dim3& grid, int64_t index)
{
    // Multiples of these irrationals never fall into step with each other, or with a power of two.
    constexpr double steps[] = {0.6180339887498949, 0.4142135623730951, 0.7320508075688772};
    Dim3 block{};
    for (size_t axis = 0; axis < 3; ++axis)
        block[axis] = uint32_t(std::fmod(0.5 + double(index) * steps[axis], 1) * grid[axis]);
    return block;
}

Dim3 nthBlock(const Dim3& grid, int64_t index)
{
    return {uint32_t(index % grid[0]), uint32_t(index / grid[0] % grid[1]), uint32_t(index / grid[0] / grid[1])};
}

bool hasStoreThatIgnores(const KernelFacts& facts, Atom::Kind kind, size_t axis)
{
    return std::ranges::any_of(facts.accesses, [&](const Access& access) {
        const bool isPublic = access.root.kind == Root::Kind::Argument || access.root.kind == Root::Kind::Global;
        return isPublic && access.kind == Access::Kind::Store && !access.offset.mentions([&](const Atom& atom) {
            return atom.kind == Atom::Kind::Unknown || (atom.kind == kind && atom.value == int64_t(axis));
        });
    });
}

/// Runs the first warp's neighbours where they may store to the same elements. They add to no sum.
void probeForCollisions(Warp& warp, const KernelFacts& facts, const LaunchSetting& launch)
{
    uint64_t threadsBefore = 1;
    for (size_t axis = 0; axis < 3; ++axis) {
        Dim3 neighbour{};
        neighbour[axis] = 1;
        if (launch.grid.value[axis] > 1 && hasStoreThatIgnores(facts, Atom::Kind::BlockIdx, axis))
            warp.run(neighbour, 0, 0);
        if (launch.block.value[axis] > 1 && threadsBefore >= lanesPerWarp
            && hasStoreThatIgnores(facts, Atom::Kind::ThreadIdx, axis))
            warp.run({}, int64_t(threadsBefore / lanesPerWarp), 0);
        threadsBefore *= launch.block.value[axis];
    }
}

} // namespace

std::optional<double> Samples::tripsOf(const Loop& loop) const
{
    const auto found = loops.find(loop.node.get());
    if (found == loops.end() || found->second.isAssumed || found->second.entries <= 0)
        return std::nullopt;
    return found->second.iterations / found->second.entries;
}

Samples sampleWarps(const Function& kernel, const KernelFacts& facts, const std::vector<Issue>& issues,
                    const LaunchSetting& launch)
{
    Samples samples{std::vector<AccessSamples>(facts.accesses.size())};
    Warp warp(kernel, facts, issues, launch, samples);
    const Dim3& grid = launch.grid.value;
    const int64_t warpsPerBlock = launch.warpsPerBlock();

    // The very first warp often has work of its own, and tells how many others can be afforded.
    int64_t count = std::clamp(stepBudget / std::max<int64_t>(warp.run({}, 0, 1), 1), minWarps, maxWarps);
    if (launch.warps() <= double(count)) {
        for (int64_t index = 1; index < int64_t(launch.warps()); ++index)
            warp.run(nthBlock(grid, index / warpsPerBlock), index % warpsPerBlock, 1);
        return samples;
    }

    const double others = launch.warps() - 1;
    if (count >= warpsPerBlock) {
        count -= count % warpsPerBlock;
        for (int64_t index = 0; index < count; ++index)
            warp.run(spreadBlock(grid, index), index % warpsPerBlock, others / double(count));
    } else {
        // A block's first warp does the last steps of a reduction, so it stands for none but other first warps.
        const double firstWarps = double(volumeOf(grid)) - 1;
        warp.run(spreadBlock(grid, 0), 0, firstWarps);
        for (int64_t index = 1; index < count; ++index) {
            const int64_t position = 1 + (2 * index - 1) * (warpsPerBlock - 1) / (2 * (count - 1));
            warp.run(spreadBlock(grid, index), position, (others - firstWarps) / double(count - 1));
        }
    }
    // Code for the far edge of the data is rarely met by chance. It is run to be described, and hardly counts.
    if (!std::ranges::all_of(samples.accesses, &AccessSamples::isReached))
        warp.run({grid[0] - 1, grid[1] - 1, grid[2] - 1}, warpsPerBlock - 1, std::min(launch.warps() * edgeShare, 1.0));
    probeForCollisions(warp, facts, launch);
    return samples;
}

} // namespace heddle
