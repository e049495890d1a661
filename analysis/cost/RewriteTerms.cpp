// A rewrite that only changes the body, the mapping or the merge needs no term: the general ones see what it did.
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
constexpr double instructionsPerFetch = 5; // besides the load and the store themselves
constexpr double stagingRoundCycles = 80; // two barriers, and the wait for the first reads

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
        workload.demands.push_back({.requests = 2 * costing.layout.blocks() * std::ceil(entries / lanesPerWarp),
                                    .stallPerRequest = sharedLoadStall,
                                    .serialUpdates = costing.layout.blocks() * serialUpdatesPerFlush});
        workload.resources.sharedBytes += table.entries * table.root.element->bytes;
    }
}

/// Sends one staged load through its tile. Returns the requests that fill the tile.
Workload::Demand stageLoad(Costing& costing, const StagedLoad& load, size_t loop)
{
    const Layout& layout = costing.layout;
    const int64_t depth = costing.draft.staging.depth;
    const TileShape tile = tileShapeOf(load, *costing.draft.mapping, depth);
    const double words = std::ceil(double(load.bytes) / bankBytes);
    const double rounds = layout.warps() * costing.loops[loop].iterations / double(depth);
    const double fetches = rounds * double(tile.loadsPerThread);

    const bool variesInWarp = load.variesOn[layout.axes[0]];
    // A thread reads 16 bytes at once where its items, or its iterations, lie side by side in the tile.
    const bool isWide = tile.slots == 1 || (!variesInWarp && tile.pitch % 4 == 0 && layout.items[1] % 4 == 0);
    for (size_t index = 0; index < costing.accesses().size(); ++index) {
        if (!load.ids.contains(costing.logical.factsOf(costing.accesses()[index]).node->id))
            continue;
        Workload::Demand& demand = costing.workload.demands[index];
        demand.requests /= isWide ? double(maxLaneBytes) / double(load.bytes) : 1;
        demand.cyclesPerRequest = isWide ? 2 : variesInWarp ? words : 1;
        demand.stallPerRequest = sharedLoadStall / layout.itemsPerThread() / 4;
    }
    costing.workload.operations += fetches * instructionsPerFetch;
    costing.workload.resources.sharedBytes += depth * tile.pitch * load.bytes + tile.slots * int64_t{sizeof(void*)};
    costing.workload.resources.registers += int(double(tile.loadsPerThread) * words);
    costing.pinnedRegisters += double(tile.loadsPerThread) * words;

    // Each fetch reads its start, loads a run of neighbouring elements, and stores it.
    const double lanes = std::min<double>(layout.threadsPerBlock(), lanesPerWarp);
    const double run = std::min(double(load.runsAlongLoop ? depth : tile.slots), lanes);
    return {.requests = 3 * fetches, .cyclesPerRequest = (1 + std::max(lanes / run, words) + words) / 3};
}

/// The loop reads shared memory, while the next tile's loads are under way.
void addStaging(Costing& costing)
{
    const std::vector<Loop>& loops = costing.logical.facts.loops;
    double pinned = costing.pinnedRegisters;
    for (const auto& [id, loads] : costing.draft.staging.loops) {
        const auto loop = std::ranges::find(loops, id, [](const Loop& one) { return one.node->id; });
        const auto index = size_t(loop - loops.begin());
        const auto depth = double(costing.draft.staging.depth);
        if (loop == loops.end())
            continue;
        costing.workload.operations += costing.layout.warps() * instructionsPerFetch * costing.layout.itemsPerThread();
        // A loop that fills no tile runs as it was written.
        if (costing.loops[index].trips < depth)
            continue;
        costing.pinnedRegisters = carriedRegisters(*loop) * costing.layout.itemsPerThread();
        for (const StagedLoad& load : loads) {
            const Workload::Demand fetches = stageLoad(costing, load, index);
            costing.workload.demands.push_back(fetches);
        }
        pinned = std::max(pinned, costing.pinnedRegisters);
        // The work on one tile hides part of the wait for the next.
        const double workCycles = 4 * depth * costing.layout.itemsPerThread();
        costing.workload.demands.push_back(
            {.requests = costing.layout.warps() * costing.loops[index].iterations / depth,
             .stallPerRequest = stagingRoundCycles + std::max(costing.missLatency - workCycles, 0.0)});
    }
    costing.pinnedRegisters = pinned;
}

} // namespace

void addRewrites(Costing& costing)
{
    for (const auto term : {addPadding, addPrivateTables, addStaging})
        term(costing);
}

} // namespace heddle
