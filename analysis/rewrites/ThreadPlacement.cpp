#include "ThreadPlacement.h"

#include "LogicalThreads.h"
#include "analysis/ir/Build.h"
#include "analysis/ir/Printer.h"

#include <algorithm>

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
            if (m_draft.addedExtents[axis] || std::ranges::count(mapping.axes, axis) == 0)
                m_draft.requireUnusedAxis(axis);
            if (std::ranges::count(mapping.axes, axis) > 0)
                defineExtent(axis);
        }
        defineItems(mapping.items);
        std::vector<NodePtr> outside;
        for (int axis = 0; axis < 3; ++axis) {
            const int hardware = int(std::ranges::find(mapping.axes, axis) - mapping.axes.begin());
            if (!m_extents[axis])
                continue;
            defineCoordinate(axis, positionOn(hardware));
            outside.push_back(binary(">=", use(m_threads[axis]), use(m_extents[axis])));
        }
        m_placement.extentTest = build::ifThen(build::chain("||", outside), build::returnNothing());
        m_draft.body = replaceTopDown(m_draft.body, [this](const NodePtr& node) { return logicalValueOf(node); });
        defineLaunch();
        return m_placement;
    }

    ThreadPlacement merge()
    {
        const auto [axis, count] = *m_draft.merge;
        Dim3 items{1, 1, 1};
        items[axis] = count;
        defineItems(items);
        const NodePtr size = build::axisOf(use(m_draft.block), axis);
        const NodePtr stride =
            m_draft.fixedBlock ? literal((*m_draft.fixedBlock)[axis] / count) : signedBuiltin("blockDim", axis);
        defineCoordinate(axis,
                         binary("+", signedBuiltin("threadIdx", axis), binary("*", use(m_placement.item), stride)));
        m_draft.body = replaceTopDown(m_draft.body, [&](const NodePtr& node) -> NodePtr {
            const auto isThread = [&](const NodePtr& read) {
                return read->is(Kind::Builtin, "threadIdx") && read->integer == axis;
            };
            if (NodePtr thread = coordinateFor(
                    node, [&](const NodePtr& read) { return isThread(read) ? std::optional(axis) : std::nullopt; }))
                return thread;
            return node->is(Kind::Builtin, "blockDim") && node->integer == axis
                ? binary("*", builtin("blockDim", axis), use(m_placement.itemCount))
                : nullptr;
        });

        std::vector<NodePtr> sizes(3);
        for (int each = 0; each < 3; ++each)
            sizes[each] = each == axis ? binary("/", size, literal(count)) : build::axisOf(use(m_draft.block), each);
        m_draft.require(binary("==", binary("%", size, literal(count)), literal(0)));
        m_real.grid = use(m_draft.grid);
        m_real.block = use(defineOnHost("tunedBlock", types::dim3(), build::aggregate(types::dim3(), sizes)));
        m_real.maxThreads = (m_draft.fixedBlock ? volumeOf(*m_draft.fixedBlock) : maxThreadsPerBlock) / count;
        return m_placement;
    }

private:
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

    void defineItems(const Dim3& items)
    {
        if (!m_placement.item)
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

    /// Items lie a block apart along x, so that a warp's accesses stay together, and side by side on the other axes.
    NodePtr positionOn(int hardware)
    {
        NodePtr plain = binary("+", binary("*", builtin("blockIdx", hardware), builtin("blockDim", hardware)),
                               builtin("threadIdx", hardware));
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
            place = describe(binary("+", binary("*", signedBuiltin("threadIdx", hardware), m_items[hardware]), own));
            return binary("+", binary("*", build::cast(types::int32(), plain), m_items[hardware]), own);
        }
        const NodePtr width = defineConstant("blockWidth", m_draft.mapping->block[0]);
        place = describe(binary("+", signedBuiltin("threadIdx", 0), binary("*", own, width)));
        const NodePtr first =
            binary("+", binary("*", binary("*", builtin("blockIdx", 0), width), m_items[0]), builtin("threadIdx", 0));
        return binary("+", build::cast(types::int32(), first), binary("*", own, width));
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
        m_real.block = use(defineOnHost("tunedBlock", types::dim3(), build::aggregate(types::dim3(), sizes)));

        std::vector<NodePtr> counts;
        for (size_t hardware = 0; hardware < mapping.axes.size(); ++hardware) {
            const auto extent = std::ranges::find(m_real.extraParameters, m_extents[mapping.axes[hardware]],
                                                  &Realisation::Definition::variable);
            const int64_t tile = int64_t{mapping.block[hardware]} * mapping.items[hardware];
            counts.push_back(tile == 1 ? extent->value
                                       : binary("/", binary("+", extent->value, literal(tile - 1)), literal(tile)));
        }
        m_real.grid = use(defineOnHost("tunedGrid", types::dim3(), build::aggregate(types::dim3(), counts)));
        for (int hardware = 1; hardware < int(mapping.axes.size()); ++hardware)
            m_draft.require(binary("<=", build::axisOf(m_real.grid, hardware), literal(maxBlocksOnHigherAxes)));
        m_real.maxThreads = volumeOf(mapping.block);
    }

    Draft& m_draft;
    Realisation& m_real;
    ThreadPlacement m_placement;
    const Type* m_coordinateType = nullptr;
    std::array<VariablePtr, 3> m_threads; ///< by logical axis, as the next two
    std::array<VariablePtr, 3> m_extents;
    std::array<VariablePtr, 3> m_blockSizes;
    std::array<NodePtr, 3> m_items; ///< by hardware axis; null for one
};

} // namespace

ThreadPlacement placeThreads(Draft& draft, Realisation& real, bool hasItems)
{
    Placer placer(draft, real, hasItems);
    return draft.mapping ? placer.map() : draft.merge ? placer.merge() : ThreadPlacement();
}

std::string rankInBlock(const ThreadMapping& mapping)
{
    constexpr std::array ranks{"threadIdx.x", "threadIdx.y * blockDim.x + threadIdx.x",
                               "(threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x"};
    return ranks.at(mapping.axes.size() - 1);
}

} // namespace heddle
