// Before:  for (j = i; j < n; j++)             After:  j = blockIdx.y * blockDim.y + threadIdx.y;
//              out[i * n + j] = f(i, j);               if (j >= i && j < n)
//                                                          out[i * n + j] = f(i, j);
//
// The setting is the loop's number, among those that qualify.
// Needs: threads that do not cooperate, and an axis that they do not use; a loop that counts up by a fixed step, at
// most a launch-invariant number of times; iterations that share no local and no written byte, which is proved or
// guarded; and code around the loop that can be repeated, or else be left to the first thread of the new axis.

#include "LaunchConditions.h"
#include "LogicalThreads.h"
#include "LoopSurroundings.h"
#include "Overlap.h"
#include "Rewrite.h"
#include "analysis/ir/Build.h"
#include "analysis/ir/Independence.h"
#include "analysis/ir/Printer.h"

#include <algorithm>
#include <fmt/format.h>

namespace heddle {

namespace {

using Kind = Node::Kind;

// Each pair of accesses takes a proof.
constexpr size_t maxWrittenAccesses = 64;

struct GridLoop {
    Loop loop;
    NodePtr setter; ///< the declaration or assignment that starts the counter
    std::vector<NodePtr> once;
    bool countsFromZero = false; ///< the position on the axis is the counter itself, not the number of steps taken
    Polynomial span; ///< the most by which a counter exceeds that of the first thread, plus 1
    Conditions conditions;
};

struct GridLoops {
    int axis = 0;
    LaunchSymbols symbols;
    std::vector<GridLoop> loops;
};

NodePtr setterOf(const Loop& loop)
{
    NodePtr setter = loop.node->child(0);
    if (setter && setter->is(Kind::Declarations) && setter->children.size() == 1)
        setter = setter->child(0);
    const bool sets = setter
        && (setter->is(Kind::Declare) ? setter->variable.get() == loop.counter
                                      : setter->is(Kind::Assign, "=") && assignedVariable(*setter) == loop.counter);
    if (!sets || !setter->children.back())
        return nullptr;
    const auto isOdd = [&](const NodePtr& node) {
        return assignedVariable(*node) || node->variable.get() == loop.counter || node->is(Kind::Aggregate)
            || (node->is(Kind::Call) && node->callee->intrinsic != Intrinsic::Pure);
    };
    return findNode(setter->children.back(), isOdd) ? nullptr : setter;
}

/// Finds how many threads the axis needs, and proves that no counter wraps on them.
bool measure(GridLoop& found, Ranges ranges, const Access& inside)
{
    const Loop& loop = found.loop;
    ranges.enter(inside, &loop);
    Proof proof = ranges.proveCounted(loop);
    const Polynomial end = loop.bound + (loop.comparison == "<=" ? 1 : 0);
    // Threads with equal counters often share data, so a start that differs between them is tested, not added.
    const bool startsLow = !ranges.isInvariant(loop.start) || loop.start.constant() == 0;
    const Proof isFromZero =
        loop.step == 1 && startsLow && ranges.isInvariant(end) ? ranges.prove(loop.start) : Proof();
    found.countsFromZero = isFromZero.has_value();
    const auto span = ranges.upperBound(isFromZero ? end : end - loop.start);
    if (!span || std::ranges::any_of(span->first.terms(), [](const auto& term) { return term.first.atoms.size() > 2; }))
        return false;
    found.span = span->first;
    proof = both(both(proof, span->second), ranges.prove(Polynomial(largestInt) - found.span));
    proof = both(proof, isFromZero ? isFromZero : ranges.prove(Polynomial(largestInt) - loop.start - found.span + 1));
    found.conditions = proof.value_or(Conditions());
    return proof.has_value();
}

std::optional<Refusal> proveIndependent(GridLoop& found, const KernelFacts& facts, const Ranges& known)
{
    std::vector<const Access*> accesses;
    for (const Access& access : facts.accesses) {
        if (access.root.kind != Root::Kind::Private && facts.isWritten(access.root))
            accesses.push_back(&access);
    }
    if (accesses.size() > maxWrittenAccesses)
        return Refusal{found.loop.node->range, "the loop has too many accesses to compare"};
    for (size_t first = 0; first < accesses.size(); ++first) {
        for (size_t second = first; second < accesses.size(); ++second) {
            const Access& one = *accesses[first];
            const Access& other = *accesses[second];
            const int inside = int(one.isInside(found.loop.node)) + int(other.isInside(found.loop.node));
            if (inside == 0 || one.root != other.root || (!one.writes() && !other.writes()))
                continue;
            const Proof proof = inside == 2 ? proveApartAcross(known, found.loop, one, other, Latitude::Relations)
                                            : proveApart(known, one, other, Latitude::Relations);
            if (!proof) {
                return Refusal{one.node->range,
                               fmt::format("'{}' and '{}' may be one element, {}", describe(one.node),
                                           describe(other.node),
                                           inside == 2 ? "in two iterations" : "inside and outside the loop")};
            }
            found.conditions = *both(found.conditions, proof);
        }
    }
    return std::nullopt;
}

Refusable<GridLoop> examine(const Draft& draft, const KernelFacts& facts, const Ranges& known, const Loop& loop)
{
    GridLoop found{.loop = loop, .setter = loop.counter ? setterOf(loop) : nullptr};
    if (!found.setter || loop.step.constant().value_or(0) < 1 || !loop.comparison.starts_with('<'))
        return Refusal{loop.node->range, "the loop does not count up to a fixed bound by a fixed number"};
    const Refusable<std::vector<NodePtr>> once = statementsToRunOnce(draft, facts, loop);
    if (!once)
        return once.error();
    found.once = *once;

    const Access* store = nullptr;
    for (const Access& access : facts.accesses) {
        if (!access.isInside(loop.node))
            continue;
        if (!access.isInside(loopBody(*loop.node)))
            return Refusal{access.node->range, "the loop's range is read from memory"};
        if (!store && access.writes() && access.root.kind != Root::Kind::Private)
            store = &access;
    }
    if (!store)
        return Refusal{loop.node->range, "the loop stores nothing"};
    if (!measure(found, known, *store))
        return Refusal{loop.node->range, "the launch's arguments give no limit to the loop's range"};
    if (std::optional<Refusal> refusal = proveIndependent(found, facts, known))
        return *refusal;
    return found;
}

Refusable<GridLoops> findGridLoops(const Draft& draft, const KernelFacts& facts)
{
    if (facts.loops.empty())
        return draft.moot("the kernel has no loop");
    const std::vector<int> axes = axesReadBy(draft);
    GridLoops result;
    while (std::ranges::count(axes, result.axis) > 0)
        ++result.axis;
    if (result.axis == 3)
        return draft.moot("the kernel already uses all three axes");
    std::vector<int> allAxes = axes;
    allAxes.insert(allAxes.begin() + result.axis, result.axis);
    if (std::optional<Refusal> obstacle = mappingObstacle(draft, allAxes))
        return *obstacle;
    if (std::optional<Refusal> obstacle = overlapObstacle(draft, facts))
        return *obstacle;
    const Refusable<LaunchSymbols> symbols = launchSymbolsOf(draft, facts);
    if (!symbols)
        return symbols.error();
    result.symbols = *symbols;

    // Every mapping guards its extents.
    Ranges known(facts, result.symbols);
    for (const int axis : axes)
        known.assume(Polynomial(largestInt) - builtinPolynomial("gridDim", axis) * builtinPolynomial("blockDim", axis));
    std::optional<Refusal> firstRefusal;
    for (const Loop& loop : facts.loops) {
        if (loop.function != draft.kernel)
            continue;
        if (const Refusable<GridLoop> found = examine(draft, facts, known, loop))
            result.loops.push_back(*found);
        else if (!firstRefusal)
            firstRefusal = found.error();
    }
    if (result.loops.empty())
        return firstRefusal.value_or(draft.moot("the kernel's loops lie in its callees"));
    return result;
}

NodePtr positionOn(int axis)
{
    const NodePtr blockStart = build::binary("*", build::builtin("blockIdx", axis), build::builtin("blockDim", axis));
    return build::binary("+", blockStart, build::builtin("threadIdx", axis));
}

NodePtr counterSetting(const GridLoop& found, int axis)
{
    const NodePtr& start = found.setter->children.back();
    NodePtr value = positionOn(axis);
    if (!found.countsFromZero) {
        value = build::cast(types::int32(), value);
        if (found.loop.step != 1)
            value = build::binary("*", value, build::literal(*found.loop.step.constant()));
        if (found.loop.start != 0)
            value = build::binary("+", start, value);
    }
    if (found.setter->is(Kind::Assign))
        return build::statement(build::assign(found.setter->child(0), value));
    const Variable& counter = *found.loop.counter;
    const SourceRange written{counter.declaration.file, counter.declaration.begin, counter.nameRange.begin};
    const bool isSpelled = found.setter->hasText && counter.nameRange && trimmed(written.text()) != "auto";
    return build::declare(isSpelled ? std::string(trimmed(written.text())) : counter.type->spelling,
                          found.setter->variable, value);
}

/// Whether the counter's declaration, taken out of its loop, could clash with or hide another name.
bool needsScope(const Draft& draft, const GridLoop& found)
{
    const std::string& name = found.loop.counter->name;
    const auto isNamesake = [&](const NodePtr& node) {
        return node->variable ? node->variable->name == name && node->variable.get() != found.loop.counter
                              : node->text == name;
    };
    return found.setter->is(Kind::Declare)
        && (findNode(draft.body, isNamesake)
            || std::ranges::count(draft.kernel->parameters, name, &Variable::name) > 0);
}

NodePtr iterationOn(const Draft& draft, const GridLoop& found, int axis)
{
    const Node& loop = *found.loop.node;
    NodePtr test = loop.child(1);
    if (found.countsFromZero && found.loop.start != 0) {
        const NodePtr counter = uncast(unwrapped(test)->child(0));
        test = build::binary("&&", build::binary(">=", counter, found.setter->children.back()), test);
    }
    std::vector<NodePtr> statements{counterSetting(found, axis), build::ifThen(test, loopBody(loop))};

    const Node& written = loop.source ? *loop.source : loop;
    const SourceRange gap{written.range.file, written.child(2)->range.end, loopBody(written)->range.begin};
    const size_t comment = written.hasText && gap.begin < gap.end ? gap.text().find('/') : std::string_view::npos;
    if (comment != std::string_view::npos) {
        const std::string text = dedented(trimmed(gap.text().substr(comment)), gap.file->indentationAt(gap.begin));
        statements.insert(statements.begin(), build::verbatim(text));
    }
    return needsScope(draft, found) ? build::block(statements) : build::sequence(statements);
}

NodePtr extentOf(const GridLoop& found, const LaunchSymbols& symbols)
{
    const int64_t step = *found.loop.step.constant();
    const NodePtr steps = expressionOf(found.span + (step - 1), symbols);
    return step == 1 ? steps : build::binary("/", steps, build::literal(step));
}

Refusable<Offer> prepare(const Draft& draft)
{
    const Refusable<GridLoops> found = findGridLoops(draft, draft.facts());
    if (!found)
        return found.error();
    // With one axis of threads and two of loops, there are seldom threads enough to fill a GPU.
    const GridLoop& first = found->loops.front();
    const bool nests =
        findNode(loopBody(*first.loop.node), [](const NodePtr& node) { return node->isLoop(); }) != nullptr;
    Offer offer{.range = first.loop.node->range,
                .description = fmt::format("give each iteration of the {} loop a thread", first.loop.counter->name),
                .settings = {},
                .isPredictedToGain = nests && axesReadBy(draft).size() < 2};
    for (size_t index = 0; index < found->loops.size(); ++index)
        offer.settings.push_back(std::to_string(index + 1));
    return offer;
}

Refusable<Draft> apply(Draft draft, const std::string& setting)
{
    const KernelFacts facts = draft.facts();
    const GridLoops all = *findGridLoops(draft, facts);
    const GridLoop& found = all.loops[std::stoul(setting) - 1];
    requireNoOverlap(draft, facts);
    requireConditions(draft, facts, found.conditions, all.symbols);

    const NodePtr isFirst = build::binary("==", positionOn(all.axis), build::literal(0));
    draft.body = replaceTopDown(draft.body, [&](const NodePtr& node) -> NodePtr {
        if (unwrapped(node) == found.loop.node)
            return iterationOn(draft, found, all.axis);
        return std::ranges::count(found.once, node) > 0 ? build::sequence({build::ifThen(isFirst, node)}) : nullptr;
    });
    addLogicalAxis(draft, all.axis, extentOf(found, all.symbols));
    draft.changes.push_back(fmt::format("a thread for each {}", found.loop.counter->name));
    return draft;
}

} // namespace

const Rewrite loopToGrid{"loop-to-grid", "Turn a loop into a grid axis", prepare, apply, Rewrite::Role::Structural};

} // namespace heddle
