// A rewrite that only changes the body, or what a Layout holds, needs no term: the general ones see what it did.
// One that notes something else in the draft gets a function here, and a place in addRewrites().

#include "Costing.h"
#include "analysis/rewrites/StagedLoop.h"

#include <algorithm>
#include <cmath>

namespace heddle {

namespace {

constexpr double assumedTableEntries = 256; // where data chooses the entry
constexpr double sharedAtomicCycles = 4;
constexpr double serialUpdatesPerFlush = 2.5;
constexpr double instructionsPerCopy = 2; // besides the copy itself
constexpr double instructionsPerRound = 25;
constexpr double stagingRoundCycles = 60; // a barrier, and the wait for the first reads
constexpr int64_t bytesPerWalk = 16;

/// Padding ends the bank conflicts. Unless it keeps rows aligned, it also ends merged loads.
void addPadding(Costing& costing)
{
    for (size_t index = 0; index < costing.accesses().size(); ++index) {
        const AccessAnalysis& access = costing.accesses()[index];
        if (access.space != MemorySpace::Shared || access.bankConflictWays.value_or(1) == 1)
            continue;
        const NodePtr declaration = findNode(costing.draft.body, [&](const NodePtr& node) {
            return node->is(Node::Kind::Declare) && node->variable == costing.logical.factsOf(access).root.variable;
        });
        if (!declaration || declaration->integer == 0)
            continue;
        Workload::Demand& demand = costing.workload.demands[index];
        const double share = costing.logical.issueOf(access).share;
        const bool staysMerged = share > 0 && declaration->integer * access.bytes % maxLaneBytes == 0;
        demand.requests /= share > 0 && !staysMerged ? share : 1;
        demand.cyclesPerRequest = *access.idealWavefrontsPerRequest / (staysMerged ? share : 1);
    }
}

/// Fewer blocks start, and their warps wait for the first loads of each further tile.
void addPersistentGrid(Costing& costing)
{
    const Layout& layout = costing.layout;
    const double maxBlocks = costing.draft.mapping ? costing.draft.mapping->maxBlocks : 0;
    if (maxBlocks == 0 || maxBlocks >= layout.blocks())
        return;
    costing.workload.blocks = maxBlocks;
    costing.workload.demands.push_back(
        {.requests = (layout.blocks() - maxBlocks) * layout.warpsPerBlock(), .stallPerRequest = dramLatency});
}

void addBlockCopies(Costing& costing)
{
    const std::optional<BlockMerge>& merge = costing.draft.blockMerge;
    for (const Variable* copied : merge ? merge->copied : std::set<const Variable*>())
        costing.workload.resources.sharedBytes += copied->type->bytes * (merge->count - 1);
}

/// A store and its address pass through shared memory, and leave in whole sectors.
void addTransposedStores(Costing& costing)
{
    const Layout& layout = costing.layout;
    for (size_t index = 0; index < costing.accesses().size(); ++index) {
        const AccessAnalysis& access = costing.accesses()[index];
        const int id = costing.logical.factsOf(access).node->id;
        if (!std::ranges::contains(costing.draft.transposedStores, id, &TransposedStore::id))
            continue;
        const double requests = costing.workload.demands[index].requests;
        const double lines = std::max(1.0, lanesPerWarp / double(layout.block[1] * layout.items[1]));
        costing.workload.demands[index] = {requests, lines, 0, requests * lanesPerWarp * double(access.bytes)};
        costing.workload.demands.push_back({5 * requests, 1.6, sharedLoadStall});
        costing.workload.resources.sharedBytes +=
            int64_t(layout.threadsPerBlock() * layout.itemsPerThread()) * (access.bytes + int64_t{sizeof(void*)});
    }
}

/// A window's loads read shared memory, which each block fills once.
void addHalos(Costing& costing)
{
    const Layout& layout = costing.layout;
    for (const Window& window : costing.draft.halos) {
        for (size_t index = 0; index < costing.accesses().size(); ++index) {
            Workload::Demand& demand = costing.workload.demands[index];
            if (window.places.contains(costing.logical.factsOf(costing.accesses()[index]).node->id))
                demand = {demand.requests, double(layout.runs[0]), sharedLoadStall / layout.itemsPerThread()};
        }
        double elements = 1;
        for (size_t axis = 0; axis < 2; ++axis)
            elements *= double(layout.block[axis] * layout.items[axis] + window.last[axis] - window.first[axis]);
        const double requests = layout.blocks() * std::ceil(elements / lanesPerWarp);
        costing.workload.demands.push_back({requests, 3, 0, layout.blocks() * elements * double(window.bytes)});
        costing.workload.resources.sharedBytes += int64_t(elements) * window.bytes;
    }
}

/// Additions go to shared memory, and each block clears its table and adds it to the array.
void addPrivateTables(Costing& costing)
{
    Workload& workload = costing.workload;
    for (const PrivateTable& table : costing.draft.tables) {
        const auto entries = double(table.entries);
        for (size_t index = 0; index < costing.accesses().size(); ++index) {
            const AccessAnalysis& access = costing.accesses()[index];
            if (costing.logical.factsOf(access).root != table.root)
                continue;
            const double used = access.inGrid ? access.inGrid->bytes / double(access.bytes) : assumedTableEntries;
            const double beyond = std::max(1 - entries / used, 0.0);
            Workload::Demand& demand = workload.demands[index];
            demand.cyclesPerRequest = std::lerp(sharedAtomicCycles, demand.cyclesPerRequest, beyond);
            demand.l2Bytes *= beyond;
            demand.serialUpdates *= beyond;
        }
        workload.demands.push_back({.requests = 2 * workload.blocks * std::ceil(entries / lanesPerWarp),
                                    .stallPerRequest = sharedLoadStall,
                                    .serialUpdates = workload.blocks * serialUpdatesPerFlush});
        workload.resources.sharedBytes += table.entries * table.root.element->bytes;
    }
}

/// Sends one staged element through its tile, which each block fills `rounds` times.
void stageElement(Costing& costing, const StagedLoad& load, double rounds)
{
    const Layout& layout = costing.layout;
    const Staging& staging = costing.draft.staging;
    Workload& workload = costing.workload;
    const TileShape tile = tileShapeOf(load, costing.draft);
    const double words = std::ceil(double(load.bytes) / bankBytes);
    const double lanes = std::min<double>(layout.threadsPerBlock(), lanesPerWarp);

    // A thread reads 16 bytes at once where its items, or its iterations, lie side by side in the tile.
    const bool variesInWarp = load.variesOn[layout.axes[0]];
    const bool isWide =
        tile.slots == 1 || tile.isBySlot || (tile.pitch % 4 == 0 && layout.runs[variesInWarp ? 0 : 1] % 4 == 0);
    const double width = isWide ? double(maxLaneBytes) / double(load.bytes) : 1;
    for (size_t index = 0; index < costing.accesses().size(); ++index) {
        const std::optional<IndexShape>& shape = costing.logical.shapeOf(costing.accesses()[index]);
        if (!load.ids.contains(costing.logical.factsOf(costing.accesses()[index]).node->id))
            continue;
        Workload::Demand& demand = workload.demands[index];
        demand.requests *= shape && shape->thread(layout.axes[0]).stride == load.bytes ? layout.runs[0] : 1;
        demand.l2Bytes = std::min(demand.l2Bytes, demand.requests * lanes * double(load.bytes));
        demand.requests /= width;
        demand.cyclesPerRequest = variesInWarp ? std::max(width * words * lanes / lanesPerWarp, 1.0) : isWide ? 2 : 1;
        demand.stallPerRequest = sharedLoadStall / layout.itemsPerThread() / 4;
    }
    workload.resources.sharedBytes +=
        staging.depth * staging.buffers * tile.pitch * load.bytes + tile.slots * bytesPerWalk;

    // Threads that only help to copy are no part of the layout, so their share is left out.
    const double allWarps = std::ceil(layout.launchedThreadsPerBlock() / lanesPerWarp);
    const double copies = (load.isRead + load.isWritten) * layout.blocks() * rounds
        * std::ceil(double(staging.depth * tile.slots) / lanesPerWarp) * layout.warpsPerBlock() / allWarps;
    const double run = std::min<double>(double(load.runsAlongLoop ? staging.depth : tile.slots), lanesPerWarp);
    workload.operations += copies * instructionsPerCopy;
    workload.demands.push_back({copies, std::max(lanesPerWarp / run, words) + words});
}

/// The loop works on shared memory, while the copies of the next tiles are under way.
void addStaging(Costing& costing)
{
    const Layout& layout = costing.layout;
    const Staging& staging = costing.draft.staging;
    for (size_t index = 0; index < costing.loops.size(); ++index) {
        const Loop& loop = costing.logical.facts.loops[index];
        const auto loads = staging.loops.find(loop.node->id);
        if (loads == staging.loops.end())
            continue;
        const double entries = costing.loops[index].iterations / costing.loops[index].trips;
        const double rounds = entries * std::ceil(costing.loops[index].trips / double(staging.depth));
        for (const StagedLoad& load : loads->second)
            stageElement(costing, load, rounds);
        costing.workload.operations +=
            layout.warps() * (rounds + entries * layout.itemsPerThread()) * instructionsPerRound;
        costing.pinnedRegisters = std::max(costing.pinnedRegisters, carriedRegisters(loop) * layout.itemsPerThread());

        // Nothing hides the wait for the first tile. Later, the work on those before hides some.
        const double workCycles = 4 * double(staging.depth) * layout.itemsPerThread();
        const double wait = std::max(costing.missLatency / double(staging.buffers - 1) - workCycles, 0.0);
        costing.workload.demands.push_back(
            {.requests = layout.warps() * entries, .stallPerRequest = costing.missLatency});
        costing.workload.demands.push_back(
            {.requests = layout.warps() * rounds, .stallPerRequest = stagingRoundCycles + wait});
    }
}

} // namespace

void addRewrites(Costing& costing)
{
    for (const auto term :
         {addPadding, addBlockCopies, addPersistentGrid, addPrivateTables, addTransposedStores, addHalos, addStaging})
        term(costing);
}

} // namespace heddle
