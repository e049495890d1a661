// Before:  for (int j = 1; j < n; j++)         After:  float x_previous = x[row + 1 - 1];   // if the loop runs
//              x[row + j] += x[row + j - 1];           x[row + j] += x_previous;  x_previous = x[row + j];
//
// What one iteration stores, the next takes from a register. Each iteration then touches one element, so the loop can
// be staged. Needs: no overlap; a counted loop without jumps in which the array has one store, at a fixed stride, and
// loads only of that element and the one before it; the store and a load of the one before run every time.

#include "CountedLoop.h"
#include "ElementType.h"
#include "Overlap.h"
#include "Rewrite.h"
#include "WrittenNames.h"
#include "analysis/ir/Build.h"

#include <algorithm>

namespace heddle {

namespace {

using Kind = Node::Kind;

struct Recurrence {
    const Access* store = nullptr;
    std::vector<const Access*> loads; ///< of the element before
};

std::optional<Recurrence> recurrenceOf(const Draft& draft, const Loop& loop, const Access& store)
{
    const KernelFacts& facts = draft.facts();
    const NodePtr& body = loopBody(*loop.node);
    const std::optional<Polynomial> stride = store.offset.coefficientOf(loop.iteration);
    const auto isVague = [](const Atom& atom) {
        return atom.kind == Atom::Kind::Unknown || atom.kind == Atom::Kind::Data;
    };
    // The elements are named again before the loop and at the end of its body.
    const auto isUnsteady = [&](const NodePtr& node) {
        const auto setsIt = [&](const NodePtr& other) {
            return assignedVariable(*other) == node->variable.get()
                || (other->is(Kind::Declare) && other->variable->name == node->variable->name);
        };
        return node->is(Kind::Call) || assignedVariable(*node)
            || (node->variable && (facts.escaped.contains(node->variable.get()) || findNode(body, setsIt)));
    };
    // With a stride of zero, which only a number rules out, the element before would be the store's own.
    if (!stride || !stride->constant() || *stride == 0 || store.offset.mentions(isVague)
        || !alwaysReaches(body, store.node))
        return std::nullopt;
    Recurrence found{&store};
    for (const Access& access : facts.accesses) {
        if (access.root != store.root || !access.isInside(loop.node))
            continue;
        const bool isBefore = !access.writes() && access.offset == store.offset - *stride;
        if (access.function != draft.kernel || access.kind == Access::Kind::Atomic || !elementTypeOf(access)
            || access.type->spelling != store.type->spelling || !spelledAs(body, access.node->id)
            || findNode(access.node, isUnsteady) || (!isBefore && access.offset != store.offset))
            return std::nullopt;
        if (isBefore)
            found.loads.push_back(&access);
    }
    const bool isCertain =
        std::ranges::any_of(found.loads, [&](const Access* load) { return alwaysReaches(body, load->node); });
    return isCertain ? std::optional(found) : std::nullopt;
}

/// By the id of the loop.
std::map<int, std::vector<Recurrence>> recurrencesIn(const Draft& draft)
{
    const KernelFacts& facts = draft.facts();
    std::map<int, std::vector<Recurrence>> found;
    for (const Access& store : facts.accesses) {
        if (store.kind != Access::Kind::Store || store.root.kind != Root::Kind::Argument || store.loops.empty())
            continue;
        const Loop& loop = facts.loops[store.loops.back()];
        const auto jumps = [](const NodePtr& node) {
            return node->is(Kind::Break) || node->is(Kind::Continue) || node->is(Kind::Return);
        };
        const auto hasSameRoot = [&](const Recurrence& other) { return other.store->root == store.root; };
        const std::optional<CountedLoop> counted = countedLoopOf(*loop.node);
        const auto hasEffects = [](const NodePtr& node) {
            return node->is(Kind::Call) || node->is(Kind::Assign) || assignedVariable(*node);
        };
        if (loop.function != draft.kernel || !loop.node->hasText || !counted || !loop.counter || !counted->start
            || findNode(loop.node, jumps) || findNode(loop.node, declaresType)
            || findNode(loop.node->child(1), hasEffects)
            || (found.contains(loop.node->id) && std::ranges::any_of(found[loop.node->id], hasSameRoot)))
            continue;
        if (std::optional<Recurrence> recurrence = recurrenceOf(draft, loop, store))
            found[loop.node->id].push_back(*recurrence);
    }
    return found;
}

/// `written` is the loop, with its pragma if it has one.
NodePtr carried(Draft& draft, const NodePtr& written, const std::vector<Recurrence>& recurrences)
{
    const NodePtr& loop = unwrapped(written);
    const CountedLoop counted = *countedLoopOf(*loop);
    const auto atStart = [&](const NodePtr& expression) {
        return replaceTopDown(expression, [&](const NodePtr& node) {
            return node->is(Kind::Variable) && node->variable == counted.counter->variable ? counted.start : nullptr;
        });
    };
    std::vector<NodePtr> statements;
    std::vector<NodePtr> ending;
    NodePtr body = loopBody(*loop);
    for (const Recurrence& recurrence : recurrences) {
        const Access& store = *recurrence.store;
        const VariablePtr previous = build::variable(draft.freshName(stemOf(store) + "_previous"), store.type);
        const NodePtr first = atStart(spelledAs(body, recurrence.loads.front()->node->id));
        statements.push_back(build::declare(*elementTypeOf(store), previous, nullptr));
        statements.push_back(
            build::ifThen(atStart(loop->child(1)), build::statement(build::assign(build::use(previous), first))));
        ending.push_back(build::statement(build::assign(build::use(previous), spelledAs(body, store.node->id))));
        body = replaceTopDown(body, [&](const NodePtr& node) {
            const auto isIt = [&](const Access* load) {
                return node->hasText && unwrapped(node)->id == load->node->id;
            };
            return std::ranges::any_of(recurrence.loads, isIt) ? build::use(previous) : nullptr;
        });
    }
    std::vector<NodePtr> parts = body->is(Kind::Block) ? body->children : std::vector{body};
    ending.insert(ending.begin(), parts.back());
    parts.back() = build::sequence(std::move(ending));
    const NodePtr changed = withChildren(loop,
                                         {loop->child(0), loop->child(1), loop->child(2),
                                          body->is(Kind::Block) ? withChildren(body, parts) : parts.back()});
    statements.push_back(written == loop ? changed : withChildren(written, {changed}));
    return build::sequence(std::move(statements));
}

Refusable<Offer> prepare(const Draft& draft)
{
    const std::map<int, std::vector<Recurrence>> recurrences = recurrencesIn(draft);
    if (recurrences.empty())
        return draft.moot("no loop loads what its iteration before has stored");
    const KernelFacts& facts = draft.facts();
    if (!facts.cooperation.empty())
        return Refusal{facts.cooperation.front().node->range,
                       facts.cooperation.front().what + " may let other threads change the array"};
    if (std::optional<Refusal> obstacle = overlapObstacle(draft, facts))
        return *obstacle;
    return Offer{.range = recurrences.begin()->second.front().loads.front()->node->range,
                 .description = "hand this value from one iteration to the next in a register",
                 .isPredictedToGain = true};
}

Refusable<Draft> apply(Draft draft, const std::string& /*setting*/)
{
    requireNoOverlap(draft, draft.facts());
    const std::map<int, std::vector<Recurrence>> recurrences = recurrencesIn(draft);
    draft.body = replaceTopDown(draft.body, [&](const NodePtr& node) -> NodePtr {
        const auto found = recurrences.find(unwrapped(node)->id);
        return found == recurrences.end() || node->is(Kind::Macro) ? nullptr : carried(draft, node, found->second);
    });
    draft.changes.emplace_back("recurrences carried in registers");
    return draft;
}

} // namespace

const Rewrite carryValues{"carry", "Carry a recurrence in a register", prepare, apply, Rewrite::Role::Enabling};

} // namespace heddle
