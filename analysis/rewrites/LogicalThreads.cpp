#include "LogicalThreads.h"

#include "analysis/ir/Build.h"

#include <algorithm>
#include <fmt/format.h>

namespace heddle {

namespace {

using Kind = Node::Kind;

// Below this, no arithmetic on a thread's position wraps, whether it is done in int or unsigned.
constexpr int64_t maxExtent = 0x7fffffff;
// The CUDA programming guide's limit on gridDim.y and gridDim.z.
constexpr int64_t maxBlocksOnHigherAxes = 65535;

std::string named(const char* stem, int axis)
{
    return std::string(stem) + "XYZ"[axis];
}

/// The value of an expression that only adds and multiplies builtins, in at least 32 bits.
std::optional<Polynomial> builtinValueOf(const NodePtr& wrapped)
{
    const NodePtr& node = unwrapped(wrapped);
    if (node->type->kind != Type::Kind::Integer || node->type->bytes < 4)
        return std::nullopt;
    if (node->is(Kind::Builtin))
        return builtinPolynomial(node->text, int(node->integer));
    if (node->is(Kind::Cast))
        return builtinValueOf(node->child(0));
    if (!node->is(Kind::Binary, "+") && !node->is(Kind::Binary, "*"))
        return std::nullopt;
    const std::optional<Polynomial> left = builtinValueOf(node->child(0));
    const std::optional<Polynomial> right = left ? builtinValueOf(node->child(1)) : std::nullopt;
    if (!right)
        return std::nullopt;
    return node->text == "+" ? *left + *right : *left * *right;
}

/// The axis on which `node` is the logical thread's position, or else its extent.
std::optional<int> axisOf(const NodePtr& node, bool extent)
{
    // An implicit conversion stays where it is.
    const bool converts = node->is(Kind::Cast) && node->text.empty();
    const std::optional<Polynomial> value = converts || node->isStatement() ? std::nullopt : builtinValueOf(node);
    for (int axis = 0; value && axis < 3; ++axis) {
        const Polynomial threads = builtinPolynomial("gridDim", axis) * builtinPolynomial("blockDim", axis);
        if (*value == (extent ? threads : logicalThreadPolynomial(axis)))
            return axis;
    }
    return std::nullopt;
}

/// Gives each read of a builtin its original value, rebuilt from the logical thread.
void separateFromHardware(Draft& draft)
{
    ThreadMapping& mapping = draft.mapping.emplace();
    const std::vector<int> axes = axesReadBy(draft);
    for (int axis = 0; axis < 3; ++axis) {
        if (std::ranges::count(axes, axis) == 0) {
            draft.requireUnusedAxis(axis);
            continue;
        }
        mapping.thread[axis] = build::variable(draft.freshName(named("thread", axis)), types::uint32());
        mapping.extent[axis] = build::variable(draft.freshName(named("extent", axis)), types::uint64());
        const NodePtr extent = build::use(mapping.extent[axis]);
        draft.launchValues.push_back(
            {mapping.extent[axis],
             build::binary("*", build::cast(types::uint64(), build::axisOf(build::use(draft.grid), axis)),
                           build::axisOf(build::use(draft.block), axis))});
        draft.require(build::binary("<=", extent, build::constant("0x7fffffff", maxExtent)));
        draft.extraParameters.push_back({build::variable(mapping.extent[axis]->name, types::uint32()), extent});
    }

    std::array<VariablePtr, 3> blockSizes;
    const auto blockSize = [&](int axis) {
        if (!blockSizes[axis]) {
            blockSizes[axis] = build::variable(draft.freshName(named("originalBlock", axis)), types::uint32());
            draft.extraParameters.push_back({blockSizes[axis], build::axisOf(build::use(draft.block), axis)});
        }
        return build::use(blockSizes[axis]);
    };
    const auto extentOn = [&](int axis) {
        return build::use(build::variable(mapping.extent[axis]->name, types::uint32()));
    };
    draft.body = replaceTopDown(draft.body, [&](const NodePtr& node) -> NodePtr {
        const auto typed = [&](const NodePtr& value) {
            const Type* type = uncast(node)->type;
            const Type* wanted = unwrapped(node)->is(Kind::Cast) && !unwrapped(node)->text.empty() ? node->type : type;
            return wanted->bytes == 4 && !wanted->isSigned ? value : build::cast(wanted, value);
        };
        if (const std::optional<int> axis = axisOf(node, false))
            return typed(build::use(mapping.thread[*axis]));
        if (const std::optional<int> axis = axisOf(node, true))
            return typed(extentOn(*axis));
        if (!node->is(Kind::Builtin))
            return nullptr;
        const int axis = int(node->integer);
        if (node->text == "blockDim")
            return blockSize(axis);
        const NodePtr whole = node->text == "gridDim" ? extentOn(axis) : build::use(mapping.thread[axis]);
        return build::binary(node->text == "threadIdx" ? "%" : "/", whole, blockSize(axis));
    });
}

void writePrologue(Draft& draft)
{
    const ThreadMapping& mapping = *draft.mapping;
    std::vector<NodePtr> outside;
    draft.prologue.clear();
    for (int axis = 0; axis < 3; ++axis) {
        const int hardware = int(std::ranges::find(mapping.axes, axis) - mapping.axes.begin());
        if (!mapping.thread[axis])
            continue;
        const NodePtr blockStart =
            build::binary("*", build::builtin("blockIdx", hardware), build::builtin("blockDim", hardware));
        draft.prologue.push_back(build::declare("const unsigned", mapping.thread[axis],
                                                build::binary("+", blockStart, build::builtin("threadIdx", hardware))));
        outside.push_back(build::binary(">=", build::use(mapping.thread[axis]), build::use(mapping.extent[axis])));
    }
    draft.prologue.push_back(build::ifThen(build::chain("||", outside), build::returnNothing()));
}

void writeLaunch(Draft& draft)
{
    const ThreadMapping& mapping = *draft.mapping;
    const auto shapeVariable = [&](const NodePtr& earlier, const char* name) {
        return earlier ? earlier->variable : build::variable(draft.freshName(name), types::dim3());
    };
    const VariablePtr block = shapeVariable(draft.tunedBlock, "tunedBlock");
    const VariablePtr grid = shapeVariable(draft.tunedGrid, "tunedGrid");
    draft.tunedBlock = build::use(block);
    draft.tunedGrid = build::use(grid);

    std::vector<NodePtr> sizes;
    std::vector<NodePtr> counts;
    for (int hardware = 0; hardware < int(mapping.axes.size()); ++hardware) {
        const NodePtr size = build::axisOf(draft.tunedBlock, hardware);
        const NodePtr padded = build::binary(
            "-", build::binary("+", build::use(mapping.extent[mapping.axes[hardware]]), size), build::literal(1));
        sizes.push_back(build::literal(mapping.block[hardware]));
        counts.push_back(build::binary("/", padded, size));
        if (hardware > 0)
            draft.require(
                build::binary("<=", build::axisOf(draft.tunedGrid, hardware), build::literal(maxBlocksOnHigherAxes)));
    }
    std::erase_if(draft.launchValues,
                  [&](const Draft::Definition& value) { return value.variable == block || value.variable == grid; });
    draft.launchValues.push_back({block, build::aggregate(types::dim3(), sizes)});
    draft.launchValues.push_back({grid, build::aggregate(types::dim3(), counts)});
}

} // namespace

std::vector<int> axesReadBy(const Draft& draft)
{
    std::set<int> axes;
    const auto note = [&](const NodePtr& node) {
        if (node->is(Kind::Builtin) && node->integer >= 0)
            axes.insert(int(node->integer));
    };
    forEachNode(draft.kernel->body, note);
    for (const Function* callee : draft.facts().callees)
        forEachNode(callee->body, note);
    return {axes.begin(), axes.end()};
}

std::optional<Refusal> mappingObstacle(const Draft& draft, const std::vector<int>& axes)
{
    const KernelFacts facts = draft.facts();
    if (!facts.cooperation.empty()) {
        const Cooperation& use = facts.cooperation.front();
        const char* effect =
            use.kind == Cooperation::Kind::Unseen ? " may depend on the block" : " ties threads to their block";
        return Refusal{use.node->range, use.what + effect};
    }
    if (axes.empty())
        return Refusal{draft.kernel->nameRange, "the kernel never reads its thread's position"};
    const auto isWholeVector = [](const NodePtr& node) { return node->is(Kind::Builtin) && node->integer < 0; };
    if (const NodePtr whole = findNode(draft.body, isWholeVector))
        return Refusal{whole->range, fmt::format("'{}' is used as a whole", whole->text)};

    // A callee is shared with other kernels and stays as it is, so it may only read what the mapping keeps.
    for (const Function* callee : facts.callees) {
        const NodePtr rest = replaceTopDown(callee->body, [&](const NodePtr& node) {
            const std::optional<int> axis = axisOf(node, false);
            return axis && size_t(*axis) < axes.size() && axes[*axis] == *axis ? build::literal(0) : nullptr;
        });
        if (const NodePtr read = findNode(rest, [](const NodePtr& node) { return node->is(Kind::Builtin); }))
            return Refusal{read->range, fmt::format("the callee '{}' reads {}", callee->name, read->text)};
    }
    return std::nullopt;
}

void mapThreads(Draft& draft, const std::vector<int>& axes, const Dim3& block)
{
    if (!draft.mapping)
        separateFromHardware(draft);
    draft.mapping->axes = axes;
    draft.mapping->block = block;
    writePrologue(draft);
    writeLaunch(draft);
}

} // namespace heddle
