// Before:  each thread computes one element.
// After:   each thread computes a tile of them side by side, in registers, and loads once what they share.
//
// The setting gives the tile by hardware axis: `4x8`. See Jam.h for the code that results.
// Needs: threads that do not cooperate, and no return inside a loop.

#include "LogicalThreads.h"
#include "Rewrite.h"

#include <algorithm>

namespace heddle {

namespace {

std::vector<Dim3> tilesFor(const Draft& draft)
{
    const size_t axisCount = mappingOf(draft).axes.size();
    // A block pays for its private tables once, so it should count many items.
    if (axisCount == 1 && !draft.tables.empty())
        return {{32, 1, 1}, {64, 1, 1}, {16, 1, 1}, {8, 1, 1}, {4, 1, 1}};
    if (axisCount == 1)
        return {{4, 1, 1}, {2, 1, 1}, {8, 1, 1}, {16, 1, 1}};
    if (axisCount == 2)
        return {{1, 4, 1}, {4, 4, 1}, {1, 8, 1},  {2, 4, 1}, {4, 8, 1}, {2, 2, 1}, {2, 8, 1},
                {1, 2, 1}, {4, 1, 1}, {1, 16, 1}, {4, 2, 1}, {8, 4, 1}, {8, 8, 1}, {2, 1, 1}};
    return {{1, 1, 4}, {1, 4, 1}, {1, 2, 2}, {1, 1, 8}, {1, 4, 4}, {2, 2, 2}, {4, 4, 1}, {1, 1, 2}, {4, 1, 1}};
}

Refusable<Offer> prepare(const Draft& draft)
{
    if (std::optional<Refusal> obstacle = itemsObstacle(draft))
        return *obstacle;
    Offer offer{.range = draft.kernel->nameRange,
                .description = "let each thread compute several elements, sharing loads between them",
                .settings = {}};
    for (const Dim3& tile : tilesFor(draft))
        offer.settings.push_back(toString(tile));
    return offer;
}

Refusable<Draft> apply(Draft draft, const std::string& setting)
{
    const std::vector<Dim3> tiles = tilesFor(draft);
    draft.mapping = mappingOf(draft);
    draft.mapping->items = *std::ranges::find(tiles, setting, [](const Dim3& tile) { return toString(tile); });
    draft.changes.push_back(setting + " elements a thread");
    return draft;
}

} // namespace

const Rewrite coarsenThreads{"coarsen", "Coarsen threads", prepare, apply, Rewrite::Role::Structural, 3};

} // namespace heddle
