// Before:  out[x * n + y] = value;             the threads of a warp write a row apart
// After:   out_tile.at(placeX, placeY, &out[x * n + y]) = value;   and at the end the block writes its tile along y
//
// Needs: threads that do not cooperate, on two axes; a plain store outside every loop, which is the kernel's only
// access to its array and runs along the hardware's y; and no overlap.

#include "TransposedStores.h"

#include "ElementType.h"
#include "Helpers.h"
#include "LogicalThreads.h"
#include "Overlap.h"
#include "Rewrite.h"
#include "analysis/ir/Build.h"

#include <algorithm>
#include <fmt/format.h>

namespace heddle {

namespace {

using Kind = Node::Kind;

constexpr int64_t maxSharedBytes = 48 << 10;
// Shorter columns would not fill a sector.
constexpr int64_t minHeight = 8;

constexpr std::string_view tileSource =
    R"cuda(// Collects one store of each place in a block's tile, and then makes them column by column.
template <class Element, int width, int height, int threads>
struct TransposedTile {
    Element values[height][width + 1];
    Element *targets[height][width + 1];

    __device__ Element &at(int column, int row, Element *target)
    {
        targets[row][column] = target;
        return values[row][column];
    }

    __device__ void clear(int rank)
    {
        #pragma unroll
        for (int first = 0; first < width * height; first += threads)
            targets[(first + rank) / width][(first + rank) % width] = nullptr;
    }

    __device__ void store(int rank)
    {
        #pragma unroll
        for (int first = 0; first < width * height; first += threads) {
            const int row = (first + rank) % height, column = (first + rank) / height;
            if (Element *target = targets[row][column]) *target = values[row][column];
        }
    }
};)cuda";

int64_t sizeOn(const ThreadMapping& mapping, int hardware)
{
    return int64_t{mapping.block[hardware]} * mapping.items[hardware];
}

std::vector<const Access*> storesAcross(const Draft& draft)
{
    const KernelFacts& facts = draft.facts();
    const std::vector<int> axes = mappingOf(draft).axes;
    const auto strideOn = [](const Access& access, int axis) {
        return access.offset.coefficientOf(builtinPolynomial("threadIdx", axis).toString());
    };
    std::vector<const Access*> stores;
    for (const Access& access : facts.accesses) {
        const auto isPlainStore = [&](const NodePtr& node) {
            return node->is(Kind::Expression) && node->hasText && node->child(0)->is(Kind::Assign, "=")
                && node->child(0)->child(0)->hasText && unwrapped(node->child(0)->child(0)) == access.node;
        };
        if (axes.size() == 2 && access.kind == Access::Kind::Store && access.loops.empty()
            && strideOn(access, axes[1]) == Polynomial(access.type->bytes) && strideOn(access, axes[0]) != Polynomial(0)
            && std::ranges::count(facts.accesses, access.root, &Access::root) == 1 && elementTypeOf(access)
            && findNode(draft.body, isPlainStore))
            stores.push_back(&access);
    }
    return stores;
}

Refusable<Offer> prepare(const Draft& draft)
{
    const std::vector<const Access*> stores = storesAcross(draft);
    if (stores.empty())
        return draft.moot("no store runs across the rows of a warp");
    const SourceRange& place = stores.front()->node->range;
    if (std::optional<Refusal> obstacle = itemsObstacle(draft))
        return *obstacle;
    if (std::optional<Refusal> obstacle = overlapObstacle(draft, draft.facts()))
        return *obstacle;
    if (draft.site->sharedBytes() || !draft.tables.empty() || !draft.staging.loops.empty())
        return Refusal{place, "the launch already uses shared memory"};
    const ThreadMapping mapping = mappingOf(draft);
    if (sizeOn(mapping, 1) < minHeight)
        return draft.moot("a block covers too few rows to write along them");
    int64_t bytesPerPlace = 0;
    for (const Access* store : stores)
        bytesPerPlace += reservedBytesOf(draft, store->type->bytes) + int64_t(sizeof(void*));
    if ((sizeOn(mapping, 0) + 1) * sizeOn(mapping, 1) * bytesPerPlace > maxSharedBytes)
        return Refusal{place, "its tile would not fit a block's shared memory"};
    return Offer{.range = place, .description = "turn this store in a shared tile, so that a warp writes neighbours"};
}

Refusable<Draft> apply(Draft draft, const std::string& /*setting*/)
{
    for (const Access* store : storesAcross(draft))
        draft.transposedStores.push_back({store->node->id, stemOf(*store), *elementTypeOf(*store)});
    requireNoOverlap(draft, draft.facts());
    draft.mapping = mappingOf(draft);
    draft.changes.emplace_back("stores turned in a shared tile");
    return draft;
}

} // namespace

TableCode realiseTransposedStores(Draft& draft, Realisation& real, const ThreadPlacement& placement)
{
    TableCode code;
    const auto word = [&](const char* name) { return helperWord(*draft.program, name); };
    for (const TransposedStore& store : draft.transposedStores) {
        const ThreadMapping& mapping = *draft.mapping;
        const std::string tile = draft.freshName(store.stem + "_tile");
        code.opening += fmt::format("\n__shared__ {}<{}, {}, {}, {}> {};\n{}.{}({});",
                                    requireHelper(real, *draft.program, "TransposedTile", tileSource),
                                    store.typeSpelling, sizeOn(mapping, 0), sizeOn(mapping, 1), volumeOf(mapping.block),
                                    tile, tile, word("clear"), rankInBlock(mapping));
        code.closing += fmt::format("\n{}.{}({});", tile, word("store"), rankInBlock(mapping));
        const NodePtr target = spelledAs(draft.body, store.id);
        const NodePtr place = build::call(tile + "." + word("at"), target->type,
                                          {placement.perItem(placement.placeInBlock[0], types::int32()),
                                           placement.perItem(placement.placeInBlock[1], types::int32()),
                                           build::unary("&", target, draft.pointerTo(target->type))});
        draft.body = replaceTopDown(draft.body, [&](const NodePtr& node) { return node == target ? place : nullptr; });
    }
    return code.opening.empty() ? code
                                : TableCode{code.opening + "\n__syncthreads();", "\n\n__syncthreads();" + code.closing};
}

const Rewrite transposeStores{"transpose-tile", "Turn stores in a tile", prepare, apply, Rewrite::Role::Structural};

} // namespace heddle
