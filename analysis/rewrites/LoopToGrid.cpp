// Before:  for (j = i; j < n; j++)             After:  j = blockIdx.y * blockDim.y + threadIdx.y;
//              out[i * n + j] = f(i, j);               if (j >= i && j < n)
//                                                          out[i * n + j] = f(i, j);
//
// The setting is the loop's number, among those that qualify, or `strides`: see GridStrideLoops.cpp.
// Needs: threads that do not cooperate, and an axis that they do not use; a loop that counts up by a fixed step, at
// most a launch-invariant number of times; iterations that share no local and no written byte, which is proved or
// guarded; and code around the loop that can be repeated, or else be left to the first thread of the new axis.

#include "GridStrideLoops.h"
#include "LaunchConditions.h"
#include "LogicalThreads.h"
#include "LoopHeader.h"
#include "LoopIterations.h"
#include "LoopSurroundings.h"
#include "Overlap.h"
#include "Rewrite.h"
#include "analysis/ir/Build.h"

#include <algorithm>
#include <fmt/format.h>

namespace heddle {

namespace {

using Kind = Node::Kind;

constexpr std::string_view stridesSetting = "strides";

struct GridLoop {
    Loop loop;
    NodePtr setter; ///< the declaration or assignment that starts the counter
    std::vector<NodePtr> once;
    Iterations iterations;
};

struct GridLoops {
    int axis = 0;
    LaunchSymbols symbols;
    std::vector<GridLoop> loops;
};

Refusable<GridLoop> examine(const Draft& draft, const KernelFacts& facts, const LaunchSymbols& symbols,
                            const Loop& loop)
{
    const NodePtr setter = setterOf(loop);
    if (!setter || loop.step.constant().value_or(0) < 1 || !loop.comparison.starts_with('<'))
        return Refusal{loop.node->range, "the loop does not count up to a fixed bound by a fixed number"};
    const Refusable<std::vector<NodePtr>> once = statementsToRunOnce(draft, facts, loop);
    if (!once)
        return once.error();
    const Refusable<Iterations> iterations = independentIterationsOf(draft, facts, loop, symbols);
    if (!iterations)
        return iterations.error();
    return GridLoop{loop, setter, *once, *iterations};
}

Refusable<GridLoops> findGridLoops(const Draft& draft, const KernelFacts& facts)
{
    if (facts.loops.empty())
        return draft.moot("the kernel has no loop");
    const std::vector<int> axes = axesReadBy(draft);
    GridLoops result;
    while (std::ranges::contains(axes, result.axis))
        ++result.axis;
    if (result.axis == 3)
        return draft.moot("the kernel already uses all three axes");
    std::vector<int> allAxes = axes;
    allAxes.push_back(result.axis);
    std::ranges::sort(allAxes);
    if (std::optional<Refusal> obstacle = mappingObstacle(draft, allAxes))
        return *obstacle;
    if (std::optional<Refusal> obstacle = overlapObstacle(draft, facts))
        return *obstacle;
    const Refusable<LaunchSymbols> symbols = launchSymbolsOf(draft, facts);
    if (!symbols)
        return symbols.error();
    result.symbols = *symbols;

    std::optional<Refusal> firstRefusal;
    for (const Loop& loop : facts.loops) {
        if (loop.function != draft.kernel)
            continue;
        if (const Refusable<GridLoop> found = examine(draft, facts, result.symbols, loop))
            result.loops.push_back(*found);
        else if (!firstRefusal)
            firstRefusal = found.error();
    }
    if (result.loops.empty())
        return firstRefusal.value_or(draft.moot("the kernel's loops lie in its callees"));
    return result;
}

NodePtr iterationOn(const Draft& draft, const GridLoop& found, int axis)
{
    const NodePtr& start = found.setter->children.back();
    NodePtr value = positionOn(axis);
    NodePtr test = found.loop.node->child(1);
    if (!found.iterations.countsFromZero) {
        value = build::cast(types::int32(), value);
        if (found.loop.step != 1)
            value = build::binary("*", value, build::literal(*found.loop.step.constant()));
        if (found.loop.start != 0)
            value = build::binary("+", start, value);
    } else if (found.loop.start != 0) {
        test = build::binary("&&", build::binary(">=", uncast(unwrapped(test)->child(0)), start), test);
    }
    return oneIterationOf(draft, found.loop, settingOf(found.setter, value), test);
}

NodePtr extentOf(const GridLoop& found, const LaunchSymbols& symbols)
{
    const int64_t step = *found.loop.step.constant();
    const NodePtr steps = expressionOf(found.iterations.span + (step - 1), symbols);
    return step == 1 ? steps : build::binary("/", steps, build::literal(step));
}

Refusable<Unstrided> findGridStrides(Draft draft)
{
    const KernelFacts& facts = draft.facts();
    const auto isGridSize = [](const NodePtr& node) { return node->is(Kind::Builtin, "gridDim"); };
    if (facts.loops.empty() || !findNode(draft.body, isGridSize))
        return draft.moot("the kernel has no grid-stride loop");
    if (std::optional<Refusal> obstacle = mappingObstacle(draft, axesReadBy(draft)))
        return *obstacle;
    if (std::optional<Refusal> obstacle = overlapObstacle(draft, facts))
        return *obstacle;
    requireNoOverlap(draft, facts);
    return withoutGridStrides(draft);
}

std::string descriptionFor(const std::string& counter)
{
    return fmt::format("give each iteration of the {} loop a thread", counter);
}

Refusable<Offer> prepare(const Draft& draft)
{
    const Refusable<GridLoops> found = findGridLoops(draft, draft.facts());
    const Refusable<Unstrided> strides = findGridStrides(draft);
    if (!found && !strides)
        return strides.error().isMoot ? found.error() : strides.error();
    Offer offer{.settings = {}};
    if (strides) {
        offer = {strides->firstLoop, descriptionFor(strides->counters.front()), {std::string(stridesSetting)}};
    } else {
        // With one axis of threads and two of loops, there are seldom threads enough to fill a GPU.
        const Loop& first = found->loops.front().loop;
        const bool nests = findNode(loopBody(*first.node), &Node::isLoop) != nullptr;
        offer = {first.node->range, descriptionFor(first.counter->name), {}, nests && axesReadBy(draft).size() < 2};
    }
    for (size_t index = 0; found && index < found->loops.size(); ++index)
        offer.settings.push_back(std::to_string(index + 1));
    return offer;
}

Refusable<Draft> apply(Draft draft, const std::string& setting)
{
    if (setting == stridesSetting) {
        Unstrided result = *findGridStrides(std::move(draft));
        result.draft.changes.push_back(fmt::format("a thread for each {}", fmt::join(result.counters, " and ")));
        return result.draft;
    }
    const KernelFacts facts = draft.facts();
    const GridLoops all = *findGridLoops(draft, facts);
    const GridLoop& found = all.loops[std::stoul(setting) - 1];
    requireNoOverlap(draft, facts);
    requireConditions(draft, found.iterations.conditions, all.symbols);

    const NodePtr isFirst = build::binary("==", positionOn(all.axis), build::literal(0));
    draft.body = replaceTopDown(draft.body, [&](const NodePtr& node) -> NodePtr {
        if (unwrapped(node) == found.loop.node)
            return iterationOn(draft, found, all.axis);
        return std::ranges::contains(found.once, node) ? build::sequence({build::ifThen(isFirst, node)}) : nullptr;
    });
    addLogicalAxis(draft, all.axis, extentOf(found, all.symbols));
    draft.changes.push_back(fmt::format("a thread for each {}", found.loop.counter->name));
    return draft;
}

} // namespace

const Rewrite loopToGrid{"loop-to-grid", "Turn a loop into a grid axis", prepare, apply, Rewrite::Role::Structural};

} // namespace heddle
