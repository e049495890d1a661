#include "ThreadPlacement.h"

#include "LogicalThreads.h"
#include "analysis/ir/Build.h"
#include "analysis/ir/Printer.h"

#include <algorithm>
#include <fmt/format.h>
#include <ranges>

namespace heddle {

namespace {

using Kind = Node::Kind;
using build::binary;
using build::builtin;
using build::literal;
using build::use;

// The CUDA programming guide's limits on a block, and on gridDim.y and gridDim.z.
constexpr uint64_t maxThreadsPerBlock = 1024;
constexpr int64_t maxBlocksOnHigherAxes = 65535;

std::string named(const char* stem, int axis)
{
    return std::string(stem) + "XYZ"[axis];
}

class Placer {
public:
    Placer(Draft& draft, Realisation& real, bool hasItems)
        : m_draft(draft)
        , m_real(real)
    {
        // Signed coordinates let the compiler see that the items' addresses differ by constants.
        m_coordinateType = hasItems ? types::int32() : types::uint32();
        if (hasItems)
            m_placement.item = build::variable(draft.freshName("item"), types::int32());
    }

    ThreadPlacement map()
    {
        const ThreadMapping& mapping = *m_draft.mapping;
        for (int axis = 0; axis < 3; ++axis) {
            const bool isNew = m_draft.addedExtents[axis] && !m_draft.extras.isExtentReplaced[axis];
            if (isNew || !std::ranges::contains(mapping.axes, axis))
                m_draft.requireUnusedAxis(axis);
            if (std::ranges::contains(mapping.axes, axis))
                defineExtent(axis);
        }
        defineItems(mapping.items);
        if (mapping.maxBlocks > 0)
            m_tile = build::variable(m_draft.freshName("tile"), types::uint32());
        std::vector<NodePtr> outside;
        for (int axis = 0; axis < 3; ++axis) {
            const int hardware = int(std::ranges::find(mapping.axes, axis) - mapping.axes.begin());
            if (!m_extents[axis])
                continue;
            defineCoordinate(axis, positionOn(hardware));
            outside.push_back(binary(">=", use(m_threads[axis]), use(m_extents[axis])));
        }
        if (m_draft.extras.digits.count)
            outside.push_back(isPastLastPosition(m_draft.extras.digits));
        if (mapping.teams > 1)
            outside.push_back(binary(">", builtin("threadIdx", 2), literal(0)));
        m_placement.extentTest = build::ifThen(build::chain("||", outside), build::returnNothing());
        replaceInCode(replaceTopDown, [this](const NodePtr& node) { return logicalValueOf(node); });
        defineLaunch();
        return m_placement;
    }

    ThreadPlacement merge()
    {
        const uint32_t threads = m_draft.merge ? m_draft.merge->count : 1;
        if (m_draft.itemCount() > 1)
            m_placement.itemCount = defineConstant("items", int64_t(m_draft.itemCount()))->variable;
        const NodePtr item = m_placement.item ? use(m_placement.item) : nullptr;
        if (m_draft.merge && m_draft.blockMerge) {
            const NodePtr count = defineConstant("mergedThreads", threads);
            mergeThreads(binary("%", item, count), count);
            mergeBlocks(binary("/", item, count), defineConstant("mergedBlocks", m_draft.blockMerge->count));
        } else if (m_draft.merge) {
            mergeThreads(item, use(m_placement.itemCount));
        } else if (m_draft.blockMerge) {
            mergeBlocks(item, use(m_placement.itemCount));
        }
        if (m_draft.itemCount() > 1) {
            m_real.grid = m_real.grid ? m_real.grid : use(m_draft.grid);
            m_real.block = m_real.block ? m_real.block : use(m_draft.block);
            m_real.maxThreads = (m_draft.fixedBlock ? volumeOf(*m_draft.fixedBlock) : maxThreadsPerBlock) / threads;
        }
        return m_placement;
    }

private:
    void replaceInCode(decltype(replaceTopDown) traverse, const std::function<NodePtr(const NodePtr&)>& replace)
    {
        m_draft.body = traverse(m_draft.body, replace);
        m_draft.interior.test = traverse(m_draft.interior.test, replace);
    }

    /// `shape` with another size on one axis.
    NodePtr defineShape(const std::string& name, const VariablePtr& shape, int axis, const NodePtr& size)
    {
        std::vector<NodePtr> sizes(3);
        for (int each = 0; each < 3; ++each)
            sizes[each] = each == axis ? size : build::axisOf(use(shape), each);
        return use(defineOnHost(name, types::dim3(), build::aggregate(types::dim3(), sizes)));
    }

    /// Where item `own` of `thread` lies, among `width` threads whose items come in runs.
    NodePtr interleaved(const NodePtr& first, const NodePtr& thread, const NodePtr& own, const NodePtr& width, int axis)
    {
        const auto from = [&](const NodePtr& offset) {
            return build::cast(types::int32(), first ? binary("+", first, offset) : offset);
        };
        if (axis > 0 || m_draft.run == 1)
            return binary("+", from(thread), binary("*", own, width));
        m_run = m_run ? m_run : defineConstant("run", m_draft.run);
        if (m_draft.mapping && m_draft.mapping->items[0] == m_draft.run)
            return binary("+", from(binary("*", thread, m_run)), own);
        const NodePtr runs = binary("*", binary("*", binary("/", own, m_run), m_run), width);
        return binary("+", binary("+", from(binary("*", thread, m_run)), runs), binary("%", own, m_run));
    }

    void mergeThreads(const NodePtr& own, const NodePtr& factor)
    {
        const auto [axis, count] = *m_draft.merge;
        const NodePtr stride =
            m_draft.fixedBlock ? literal((*m_draft.fixedBlock)[axis] / count) : signedBuiltin("blockDim", axis);
        if (m_draft.fixedBlock) {
            const NodePtr range = binary("<", builtin("threadIdx", axis), stride);
            m_placement.constants.push_back(build::statement(build::call("__builtin_assume", types::none(), {range})));
        }
        defineCoordinate(axis, interleaved(nullptr, builtin("threadIdx", axis), own, stride, axis));
        replaceInCode(replaceTopDown, [&](const NodePtr& node) -> NodePtr {
            const auto isThread = [&](const NodePtr& read) {
                return read->is(Kind::Builtin, "threadIdx") && read->integer == axis;
            };
            if (NodePtr thread = coordinateFor(
                    node, [&](const NodePtr& read) { return isThread(read) ? std::optional(axis) : std::nullopt; }))
                return thread;
            return node->is(Kind::Builtin, "blockDim") && node->integer == axis
                ? binary("*", builtin("blockDim", axis), factor)
                : nullptr;
        });
        const NodePtr size = build::axisOf(use(m_draft.block), axis);
        m_draft.require(binary("==", binary("%", size, literal(count)), literal(0)));
        m_real.block = defineShape("tunedBlock", m_draft.block, axis, binary("/", size, literal(count)));
    }

    void mergeBlocks(const NodePtr& own, const NodePtr& factor)
    {
        const BlockMerge& merge = *m_draft.blockMerge;
        const VariablePtr block = build::variable(m_draft.freshName(named("block", merge.axis)), types::uint32());
        const VariablePtr blocks = build::variable(m_draft.freshName(named("blocks", merge.axis)), types::uint32());
        const NodePtr size = build::axisOf(use(m_draft.grid), merge.axis);
        m_real.extraParameters.push_back({blocks, size});
        m_placement.coordinates.push_back(build::declare(
            "const unsigned", block, binary("+", binary("*", builtin("blockIdx", merge.axis), factor), own)));
        m_placement.extentTest = build::ifThen(binary(">=", use(block), use(blocks)), build::returnNothing());

        // Where the copies might not fit, the launcher falls back, and the kernel must only compile.
        const std::string copies =
            merge.sizeTest.empty() ? describe(factor) : merge.sizeTest + " ? " + describe(factor) + " : 1";
        replaceInCode(replaceBottomUp, [&](const NodePtr& node) -> NodePtr {
            if (node->is(Kind::Builtin) && node->integer == merge.axis
                && (node->text == "blockIdx" || node->text == "gridDim"))
                return use(node->text == "blockIdx" ? block : blocks);
            if (!merge.copied.contains(node->variable.get()))
                return node;
            if (!node->is(Kind::Declare))
                return build::index(use(node->variable), own, node->type);
            auto enlarged = std::make_shared<Node>(*node);
            enlarged->identity = copies;
            return enlarged;
        });
        m_real.grid = defineShape("tunedGrid", m_draft.grid, merge.axis,
                                  binary("/", binary("+", size, literal(merge.count - 1)), literal(merge.count)));
    }

    VariablePtr defineOnHost(const std::string& name, const Type* type, const NodePtr& value)
    {
        return m_real.launchValues
            .emplace_back(Realisation::Definition{build::variable(m_draft.freshName(name), type), value})
            .variable;
    }

    NodePtr defineConstant(const std::string& name, int64_t value)
    {
        const VariablePtr constant = build::variable(m_draft.freshName(name), types::int32());
        m_placement.constants.push_back(build::declare("constexpr int", constant, literal(value)));
        return use(constant);
    }

    static NodePtr signedBuiltin(const char* name, int axis)
    {
        return build::cast(types::int32(), builtin(name, axis));
    }

    void defineExtent(int axis)
    {
        const NodePtr& added = m_draft.addedExtents[axis];
        const NodePtr blocks = build::cast(types::uint64(), added ? added : build::axisOf(use(m_draft.grid), axis));
        const VariablePtr extent =
            defineOnHost(named("extent", axis), types::uint64(),
                         added ? blocks : binary("*", blocks, build::axisOf(use(m_draft.block), axis)));
        // Below these, no arithmetic on a position wraps, in int or unsigned, also in the last, overhanging tile.
        m_draft.require(binary("<=", use(extent),
                               m_placement.item ? build::constant("0x7f000000", 0x7f000000)
                                                : build::constant("0x7fffffff", 0x7fffffff)));
        m_extents[axis] = build::variable(extent->name, m_coordinateType);
        m_real.extraParameters.push_back({m_extents[axis], use(extent)});
        m_real.extents.push_back(use(extent));
    }

    NodePtr isPastLastPosition(const LaunchExtras::Digits& digits)
    {
        NodePtr position;
        for (const int axis : std::views::reverse(digits.axes)) {
            const NodePtr own = use(m_threads[axis]);
            position = position ? binary("+", binary("*", position, use(m_extents[axis])), own) : own;
        }
        const VariablePtr count = build::variable(m_draft.freshName("threadCount"), m_coordinateType);
        m_real.extraParameters.push_back({count, digits.count});
        return binary(">=", position, use(count));
    }

    void defineItems(const Dim3& items)
    {
        if (volumeOf(items) == 1)
            return;
        const bool isTile = std::ranges::count(items, 1) < 2;
        for (int hardware = 0; hardware < 3 && isTile; ++hardware)
            m_items[hardware] =
                items[hardware] > 1 ? defineConstant(named("items", hardware), items[hardware]) : nullptr;
        m_placement.itemCount = defineConstant("items", int64_t(volumeOf(items)))->variable;
        for (int hardware = 0; hardware < 3 && !isTile; ++hardware)
            m_items[hardware] = items[hardware] > 1 ? use(m_placement.itemCount) : nullptr;
    }

    void defineCoordinate(int axis, const NodePtr& value)
    {
        m_threads[axis] = build::variable(m_draft.freshName(named("thread", axis)), m_coordinateType);
        m_placement.coordinates.push_back(
            build::declare("const " + m_coordinateType->spelling, m_threads[axis], value));
    }

    /// Tiles in shared memory name an item's place often, so it gets a function.
    std::string namedPlace(int hardware, const NodePtr& place)
    {
        if (m_draft.staging.loops.empty() && m_draft.transposedStores.empty() && m_draft.halos.empty())
            return describe(place);
        const std::string name = m_draft.freshName(named("place", hardware));
        m_placement.constants.push_back(build::verbatim(fmt::format("const auto {} = [&](int {}) {{ return {}; }};",
                                                                    name, m_placement.item->name, describe(place))));
        return fmt::format("{}({})", name, m_placement.item->name);
    }

    /// Items lie a block apart along x, so that a warp's accesses stay together, and side by side on the other axes.
    NodePtr positionOn(int hardware)
    {
        const NodePtr block = hardware == 0 && m_tile ? use(m_tile) : builtin("blockIdx", hardware);
        NodePtr plain = binary("+", binary("*", block, builtin("blockDim", hardware)), builtin("threadIdx", hardware));
        std::string& place = m_placement.placeInBlock[hardware];
        place = describe(builtin("threadIdx", hardware));
        if (!m_items[hardware])
            return plain;
        NodePtr own = use(m_placement.item);
        for (int lower = 0; lower < hardware; ++lower)
            own = m_items[lower] ? binary("/", own, m_items[lower]) : own;
        if (std::any_of(m_items.begin() + hardware + 1, m_items.end(), std::identity()))
            own = binary("%", own, m_items[hardware]);
        if (hardware > 0) {
            place = namedPlace(hardware,
                               binary("+", binary("*", signedBuiltin("threadIdx", hardware), m_items[hardware]), own));
            return binary("+", binary("*", build::cast(types::int32(), plain), m_items[hardware]), own);
        }
        const NodePtr width = defineConstant("blockWidth", m_draft.mapping->block[0]);
        place = namedPlace(0, interleaved(nullptr, builtin("threadIdx", 0), own, width, 0));
        return interleaved(binary("*", binary("*", block, width), m_items[0]), builtin("threadIdx", 0), own, width, 0);
    }

    static NodePtr typedAs(const NodePtr& node, const NodePtr& value)
    {
        const Type* wanted =
            unwrapped(node)->is(Kind::Cast) && unwrapped(node)->text.empty() ? uncast(node)->type : node->type;
        return wanted->bytes == value->type->bytes && wanted->isSigned == value->type->isSigned
            ? value
            : build::cast(wanted, value);
    }

    /// The coordinate that `node` reads, if `axisOf` names one. It needs no cast where the source converts it anyway.
    NodePtr coordinateFor(const NodePtr& node, const std::function<std::optional<int>(const NodePtr&)>& axisOf) const
    {
        const bool converts = node->is(Kind::Cast) && node->text.empty() && node->type->kind == Type::Kind::Integer;
        const std::optional<int> axis = axisOf(converts ? node->child(0) : node);
        if (!axis)
            return nullptr;
        return converts ? withChildren(node, {use(m_threads[*axis])}) : typedAs(node, use(m_threads[*axis]));
    }

    /// Gives each read of a builtin its original value, rebuilt from the logical thread.
    NodePtr logicalValueOf(const NodePtr& node)
    {
        if (NodePtr thread = coordinateFor(node, positionAxisOf))
            return thread;
        if (const std::optional<int> axis = extentAxisOf(node))
            return typedAs(node, use(m_extents[*axis]));
        if (!node->is(Kind::Builtin))
            return nullptr;
        const int axis = int(node->integer);
        if (!m_blockSizes[axis]) {
            m_blockSizes[axis] = build::variable(m_draft.freshName(named("originalBlock", axis)), types::uint32());
            m_real.extraParameters.push_back({m_blockSizes[axis], build::axisOf(use(m_draft.block), axis)});
        }
        if (node->text == "blockDim")
            return use(m_blockSizes[axis]);
        return binary(node->text == "threadIdx" ? "%" : "/",
                      use((node->text == "gridDim" ? m_extents : m_threads)[axis]), use(m_blockSizes[axis]));
    }

    void defineLaunch()
    {
        const ThreadMapping& mapping = *m_draft.mapping;
        std::vector<NodePtr> sizes(mapping.axes.size());
        for (size_t hardware = 0; hardware < sizes.size(); ++hardware)
            sizes[hardware] = literal(mapping.block[hardware]);
        if (mapping.teams > 1) {
            sizes.resize(2, literal(1));
            sizes.push_back(literal(mapping.teams));
        }
        m_real.block = use(defineOnHost("tunedBlock", types::dim3(), build::aggregate(types::dim3(), sizes)));

        std::vector<NodePtr> counts;
        for (size_t hardware = 0; hardware < mapping.axes.size(); ++hardware) {
            const auto extent = std::ranges::find(m_real.extraParameters, m_extents[mapping.axes[hardware]],
                                                  &Realisation::Definition::variable);
            const int64_t tile = int64_t{mapping.block[hardware]} * mapping.items[hardware];
            counts.push_back(tile == 1 ? extent->value
                                       : binary("/", binary("+", extent->value, literal(tile - 1)), literal(tile)));
        }
        if (m_tile)
            counts[0] = takeTilesInTurn(counts[0]);
        m_real.grid = use(defineOnHost("tunedGrid", types::dim3(), build::aggregate(types::dim3(), counts)));
        for (int hardware = 1; hardware < int(mapping.axes.size()); ++hardware)
            m_draft.require(binary("<=", build::axisOf(m_real.grid, hardware), literal(maxBlocksOnHigherAxes)));
        m_real.maxThreads = volumeOf(mapping.block) * mapping.teams;
    }

    /// Gives the number of blocks that share `count` tiles.
    NodePtr takeTilesInTurn(const NodePtr& count)
    {
        const VariablePtr onHost = defineOnHost("tiles", types::uint64(), count);
        m_real.extraParameters.push_back({build::variable(onHost->name, types::uint32()), use(onHost)});
        m_placement.tileLoop =
            fmt::format("for (unsigned {0} = blockIdx.x; {0} < {1}; {0} += gridDim.x)", m_tile->name, onHost->name);
        const NodePtr most = literal(m_draft.mapping->maxBlocks, types::uint64());
        return build::conditional(binary("<", use(onHost), most), use(onHost), most);
    }

    Draft& m_draft;
    Realisation& m_real;
    ThreadPlacement m_placement;
    const Type* m_coordinateType = nullptr;
    std::array<VariablePtr, 3> m_threads; ///< by logical axis, as the next two
    std::array<VariablePtr, 3> m_extents;
    std::array<VariablePtr, 3> m_blockSizes;
    std::array<NodePtr, 3> m_items; ///< by hardware axis; null for one
    NodePtr m_run;
    VariablePtr m_tile; ///< takes the place of blockIdx.x in a persistent grid
};

} // namespace

ThreadPlacement placeThreads(Draft& draft, Realisation& real, bool hasItems)
{
    Placer placer(draft, real, hasItems);
    return draft.mapping ? placer.map() : placer.merge();
}

NodePtr ThreadPlacement::perItem(std::string text, const Type* type) const
{
    return std::make_shared<const Node>(
        Node{.kind = Kind::Constant, .type = type, .text = std::move(text), .variable = item});
}

std::string rankInBlock(const ThreadMapping& mapping)
{
    constexpr std::array ranks{"threadIdx.x", "threadIdx.y * blockDim.x + threadIdx.x",
                               "(threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x"};
    return ranks.at(mapping.axes.size() - 1);
}

} // namespace heddle
