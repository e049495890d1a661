// Before:  y[i] = a * x[i] + y[i];             four items a thread, a block apart
// After:   __builtin_assume_aligned(x, 16);    four neighbouring items, all loaded before any is stored
//
// The compiler then merges neighbouring accesses into vectors of up to 16 bytes: those of neighbouring items, of an
// unrolled loop, and of a struct's members. The setting is the number of items along x that are neighbours.
// Needs: for each pointer, its alignment, proved or guarded. Pointers that the launch offsets are left as they are.

#include "ElementType.h"
#include "LogicalThreads.h"
#include "Rewrite.h"
#include "Uniformity.h"
#include "analysis/ir/Build.h"
#include "analysis/ir/HostFlow.h"
#include "analysis/ir/Printer.h"

#include <algorithm>
#include <fmt/format.h>

namespace heddle {

namespace {

using Kind = Node::Kind;

constexpr int64_t vectorBytes = 16;

const NodePtr& argumentFor(const Draft& draft, const VariablePtr& parameter)
{
    const std::vector<VariablePtr>& parameters = draft.kernel->parameters;
    return draft.site->argument(std::ranges::find(parameters, parameter) - parameters.begin());
}

std::vector<VariablePtr> alignedPointers(const Draft& draft)
{
    std::vector<VariablePtr> pointers;
    for (const Root& root : draft.facts().argumentRoots()) {
        const NodePtr& argument = uncast(argumentFor(draft, root.variable));
        if (root.variable->type->isPointer() && !root.element->isVolatile && !argument->is(Kind::Binary)
            && !argument->is(Kind::Unary, "&"))
            pointers.push_back(root.variable);
    }
    return pointers;
}

uint32_t itemsAlongX(const Draft& draft)
{
    return draft.mapping ? draft.mapping->items[0] : draft.merge && draft.merge->axis == 0 ? draft.merge->count : 1;
}

/// Gives the loads of a storing statement variables of their own, so that the jam can make those of all items first.
NodePtr withLoadsApart(Draft& draft, const NodePtr& statement)
{
    const NodePtr& effect = unwrapped(statement->child(0));
    if (!statement->hasText || !mayWriteMemory(effect) || std::ranges::any_of(effect->children, mayWriteMemory)
        || (!effect->is(Kind::Assign) && !(effect->is(Kind::Call) && effect->callee->intrinsic == Intrinsic::Atomic))
        || findNode(effect, [](const NodePtr& node) { return assignedVariable(*node) || node->is(Kind::Binary, ","); }))
        return statement;
    const std::vector<Access>& accesses = draft.facts().accesses;
    std::vector<NodePtr> statements;
    const NodePtr rest = replaceTopDown(statement, [&](const NodePtr& node) -> NodePtr {
        const auto load = std::ranges::find(accesses, unwrapped(node), &Access::node);
        const auto isStored = [&](const Access& access) { return access.node == load->node && access.writes(); };
        const std::optional<std::string> type = load == accesses.end() ? std::nullopt : elementTypeOf(*load);
        if (!type || !node->hasText || std::ranges::any_of(accesses, isStored) || !alwaysReaches(statement, node))
            return nullptr;
        const VariablePtr value = build::variable(draft.freshName(stemOf(*load) + "_value"), load->type);
        statements.push_back(build::declare("const " + *type, value, node));
        return build::use(value);
    });
    statements.push_back(rest);
    return statements.size() > 1 && print(rest) ? build::sequence(std::move(statements)) : statement;
}

Refusable<Offer> prepare(const Draft& draft)
{
    const KernelFacts& facts = draft.facts();
    const std::vector<VariablePtr> pointers = alignedPointers(draft);
    int64_t narrowest = vectorBytes;
    bool hasNeighbours = false;
    for (const Access& access : facts.accesses) {
        if (!std::ranges::contains(pointers, access.root.variable) || access.kind == Access::Kind::Atomic)
            continue;
        narrowest = std::min(narrowest, std::max<int64_t>(access.type->bytes, 1));
        const bool walks = !access.loops.empty()
            && access.offset.coefficientOf(facts.loops[access.loops.back()].iteration)
                == Polynomial(access.type->bytes);
        hasNeighbours = hasNeighbours || walks || access.node->is(Kind::Member) || access.offset.terms().contains({});
    }
    Offer offer{.range = draft.kernel->nameRange,
                .description = "load and store neighbouring elements as vectors",
                .settings = {}};
    for (uint32_t run = std::min<uint32_t>(itemsAlongX(draft), vectorBytes / narrowest); run > 1; run /= 2)
        offer.settings.push_back(std::to_string(run));
    if (hasNeighbours || draft.itemCount() > 1)
        offer.settings.emplace_back("1");
    if (offer.settings.empty() || narrowest == vectorBytes)
        return draft.moot("no thread takes neighbouring elements of an array that may be aligned");
    if (const Cooperation* unseen = facts.find(Cooperation::Kind::Unseen))
        return Refusal{unseen->node->range, unseen->what + " may touch any memory"};
    return offer;
}

Refusable<Draft> apply(Draft draft, const std::string& run)
{
    for (const VariablePtr& pointer : alignedPointers(draft)) {
        const NodePtr address = build::cast(types::uint64(), build::use(pointer));
        const NodePtr& argument = uncast(argumentFor(draft, pointer));
        if (!argument->variable || ownAllocationOf(*draft.site, argument) != argument->variable.get())
            draft.require(
                build::binary("==", build::binary("%", address, build::literal(vectorBytes)), build::literal(0)));
        draft.prologue.push_back(
            build::verbatim(fmt::format("(void)__builtin_assume_aligned({}, {});", pointer->name, vectorBytes)));
    }
    draft.run = std::stoi(run);
    draft.loadsFirst = draft.itemCount() > 1;
    if (draft.loadsFirst) {
        draft.body = replaceTopDown(draft.body, [&](const NodePtr& node) -> NodePtr {
            if (node->isLoop() || node->is(Kind::Switch) || node->is(Kind::Macro))
                return node;
            return node->is(Kind::Expression) ? withLoadsApart(draft, node) : nullptr;
        });
    }
    draft.changes.emplace_back("vector accesses");
    return draft;
}

} // namespace

const Rewrite vectorAccesses{"vector", "Vector loads and stores", prepare, apply, Rewrite::Role::Structural};

} // namespace heddle
