// Before:  sum += image[(y + dy) * width + x + dx];     each element is loaded by all its neighbours
// After:   sum += isInterior ? image_tile(placeY + dy + 3, placeX + dx + 3) : image[...];
//
// A block whose threads all lie inside first copies its part of the array, with the halo around it, to shared memory.
// Needs: threads that do not cooperate; no overlap; an array that is only read, at small fixed distances from the
// thread's own element, by loads that always run on the interior path. The distances' constants are guarded.

#include "HaloTiles.h"

#include "ElementType.h"
#include "Helpers.h"
#include "LogicalThreads.h"
#include "Overlap.h"
#include "Rewrite.h"
#include "Windows.h"
#include "analysis/ir/Build.h"
#include "analysis/ir/Printer.h"

#include <algorithm>
#include <fmt/format.h>

namespace heddle {

namespace {

constexpr int64_t maxSharedBytes = 48 << 10;

constexpr std::string_view tileSource = R"cuda(// A block's part of an array, with the halo around it.
template <class Element, int width, int height, int threads>
struct HaloTile {
    __align__(16) Element values[height][(width + 3) / 4 * 4];

    __device__ Element operator()(int row, int column) const { return values[row][column]; }

    // No thread reads the first `before` and last `after` elements, which may lie outside the array.
    __device__ void fill(unsigned rank, const Element *array, long long corner, long long pitch, int before, int after)
    {
        #pragma unroll
        for (int first = 0; first < width * height; first += threads) {
            const int entry = first + rank, row = (first + rank) / width, column = entry - row * width;
            if (entry >= before && entry < width * height - after) values[row][column] = array[corner + row * pitch + column];
        }
    }
};)cuda";

/// On the hardware's x or y, halo included.
int64_t sizeOn(const ThreadMapping& mapping, const Window& window, int hardware)
{
    return int64_t{mapping.block[hardware]} * mapping.items[hardware] + window.last[hardware] - window.first[hardware];
}

Refusable<Offer> prepare(const Draft& draft)
{
    const Refusal nothing = draft.moot("no array is read through a window around each thread's own element");
    if (!draft.staging.loops.empty() || !draft.tables.empty() || !draft.transposedStores.empty()
        || itemsObstacle(draft))
        return nothing;
    const std::vector<Window> windows = windowsOf(draft).windows;
    if (windows.empty())
        return nothing;
    const SourceRange place = spelledAs(draft.body, windows.front().places.begin()->first)->range;
    if (std::optional<Refusal> obstacle = overlapObstacle(draft, draft.facts()))
        return *obstacle;
    const ThreadMapping mapping = mappingOf(draft);
    int64_t bytes = 0;
    for (const Window& window : windows)
        bytes +=
            (sizeOn(mapping, window, 0) + 3) * sizeOn(mapping, window, 1) * reservedBytesOf(draft, window.bytes) + 16;
    if (bytes > maxSharedBytes || draft.site->sharedBytes())
        return Refusal{place, "its tile would not fit a block's shared memory"};
    return Offer{.range = place,
                 .description = "load each block's part of this array once, with its halo, into shared memory"};
}

Refusable<Draft> apply(Draft draft, const std::string& /*setting*/)
{
    const Windows found = windowsOf(draft);
    requireNoOverlap(draft, draft.facts());
    requireConditions(draft, found.conditions, found.symbols);
    draft.mapping = mappingOf(draft);
    draft.halos = found.windows;
    draft.changes.emplace_back("neighbours read from a shared tile");
    return draft;
}

} // namespace

HaloCode realiseHalos(Draft& draft, Realisation& real, const ThreadPlacement& placement, const VariablePtr& isInterior)
{
    HaloCode code;
    for (const Window& window : draft.halos) {
        const ThreadMapping& mapping = *draft.mapping;
        const std::string tile = draft.freshName(window.stem + "_tile");
        code.declarations += fmt::format(
            "\n__shared__ {}<{}, {}, {}, {}> {};", requireHelper(real, *draft.program, "HaloTile", tileSource),
            window.typeSpelling, sizeOn(mapping, window, 0), sizeOn(mapping, window, 1), volumeOf(mapping.block), tile);
        const auto start = [&](int hardware) {
            const int64_t offset = window.first[hardware];
            return fmt::format("blockIdx.{} * {}LL {} {}", "xy"[hardware],
                               mapping.block[hardware] * mapping.items[hardware], offset > 0 ? '+' : '-',
                               std::abs(offset));
        };
        const std::string pitch = window.pitch ? describe(window.pitch) : "0";
        code.fill += fmt::format("{}.{}({}, {}, {}{}, {}, {}, {});\n", tile, helperWord(*draft.program, "fill"),
                                 rankInBlock(mapping), window.array,
                                 window.pitch ? fmt::format("({}) * {} + ", start(1), pitch) : "", start(0), pitch,
                                 window.unreadBefore, window.unreadAfter);
        draft.body = replaceTopDown(draft.body, [&](const NodePtr& node) -> NodePtr {
            const auto found = node->hasText ? window.places.find(unwrapped(node)->id) : window.places.end();
            if (found == window.places.end())
                return nullptr;
            const auto placeOn = [&](int hardware) {
                const NodePtr own = placement.perItem(placement.placeInBlock[hardware], types::int32());
                return found->second[hardware] ? build::binary("+", own, found->second[hardware]) : own;
            };
            const NodePtr value =
                build::call(tile, node->type, {window.pitch ? placeOn(1) : build::literal(0), placeOn(0)});
            return build::conditional(build::use(isInterior), value, node);
        });
    }
    return code;
}

const Rewrite haloTiles{"halo", "Tile with a halo", prepare, apply, Rewrite::Role::Structural};

} // namespace heddle
