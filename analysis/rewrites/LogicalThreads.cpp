#include "LogicalThreads.h"

#include "analysis/ir/Build.h"

#include <algorithm>
#include <fmt/format.h>

namespace heddle {

namespace {

using Kind = Node::Kind;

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

} // namespace

std::vector<int> axesReadBy(const Draft& draft)
{
    std::set<int> axes;
    const auto note = [&](const NodePtr& node) {
        if (node->is(Kind::Builtin) && node->integer >= 0)
            axes.insert(int(node->integer));
    };
    forEachNode(draft.body, note);
    for (const Function* callee : draft.facts().callees)
        forEachNode(callee->body, note);
    return {axes.begin(), axes.end()};
}

std::optional<int> positionAxisOf(const NodePtr& node)
{
    return axisOf(node, false);
}

std::optional<int> extentAxisOf(const NodePtr& node)
{
    return axisOf(node, true);
}

std::optional<Refusal> mappingObstacle(const Draft& draft, const std::vector<int>& axes)
{
    const KernelFacts& facts = draft.facts();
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

std::optional<Refusal> itemsObstacle(const Draft& draft)
{
    // With no axis kept as it is, a callee may read no builtin at all.
    return mappingObstacle(draft, std::vector<int>(mappingOf(draft).axes.size(), -1));
}

std::optional<Refusal> mergeObstacle(const Draft& draft)
{
    const KernelFacts& facts = draft.facts();
    if (facts.cooperation.empty())
        return draft.moot("its threads do not cooperate, so they can be coarsened freely");
    for (const Cooperation& use : facts.cooperation) {
        if (use.kind != Cooperation::Kind::Barrier && use.kind != Cooperation::Kind::SharedMemory)
            return Refusal{use.node->range, use.what + " may depend on which threads run together"};
    }
    if (!facts.find(Cooperation::Kind::Barrier))
        return Refusal{facts.cooperation.front().node->range,
                       "threads share memory without a barrier, so they may rely on running in step"};
    for (const Function* callee : facts.callees) {
        if (const NodePtr read = findNode(callee->body, [](const NodePtr& node) { return node->is(Kind::Builtin); }))
            return Refusal{read->range, fmt::format("the callee '{}' reads {}", callee->name, read->text)};
    }
    if (const NodePtr whole =
            findNode(draft.body, [](const NodePtr& node) { return node->is(Kind::Builtin) && node->integer < 0; }))
        return Refusal{whole->range, fmt::format("'{}' is used as a whole", whole->text)};
    return std::nullopt;
}

ThreadMapping mappingOf(const Draft& draft)
{
    if (draft.mapping)
        return *draft.mapping;
    const std::vector<int> axes = axesReadBy(draft);
    return {axes, axes.size() > 1 ? Dim3{32, 4, 1} : Dim3{256, 1, 1}};
}

void addLogicalAxis(Draft& draft, int axis, const NodePtr& extent)
{
    draft.addedExtents[axis] = extent;
    draft.require(build::binary(">", extent, build::literal(0)));
    draft.mapping.reset();
    draft.mapping = mappingOf(draft);
}

} // namespace heddle
