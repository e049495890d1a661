// Before:  for (i = position; i < n; i += gridDim.x * blockDim.x)     After:  i = position;   // of n threads
//              y[i] = f(i);                                                   if (i < n)
//                                                                                 y[i] = f(i);
//
// Needs: a `for` or `while` loop that starts at the thread's position and steps by the launch's extent; nothing else
// that knows the thread's place on that axis; no written memory touched outside the loop; and iterations that would be
// independent if one thread ran them all.

#include "GridStrideLoops.h"

#include "LaunchConditions.h"
#include "LogicalThreads.h"
#include "LoopHeader.h"
#include "LoopIterations.h"
#include "LoopSurroundings.h"
#include "analysis/ir/Build.h"
#include "analysis/ir/Printer.h"

#include <algorithm>
#include <fmt/format.h>
#include <utility>

namespace heddle {

namespace {

using Kind = Node::Kind;

Polynomial extentOn(int axis)
{
    return builtinPolynomial("gridDim", axis) * builtinPolynomial("blockDim", axis);
}

NodePtr withReplaced(const NodePtr& body, const NodePtr& loop, const NodePtr& replacement)
{
    return replaceTopDown(body, [&](const NodePtr& node) { return unwrapped(node) == loop ? replacement : nullptr; });
}

/// A `while` loop that ends with its step, as the `for` loop that it amounts to. Only its parts can be printed.
NodePtr asForLoop(const NodePtr& loop)
{
    const NodePtr& body = loopBody(*loop);
    if (!loop->is(Kind::While) || !body->is(Kind::Block) || body->children.empty()
        || !body->children.back()->is(Kind::Expression))
        return loop;
    std::vector<NodePtr> statements = body->children;
    const NodePtr step = std::exchange(statements.back(), build::sequence({}))->child(0);
    Node counted = *withChildren(loop, {nullptr, loop->child(0), step, withChildren(body, statements)});
    counted.kind = Kind::For;
    return std::make_shared<const Node>(std::move(counted));
}

/// The local that a declaration or a statement sets to a sum of products, or null.
const Variable* localDefinedBy(const NodePtr& node)
{
    const bool assigns = node->is(Kind::Expression) && node->child(0)->is(Kind::Assign, "=");
    if (!assigns && !node->is(Kind::Declare))
        return nullptr;
    const Variable* variable = assigns ? assignedVariable(*node->child(0)) : node->variable.get();
    const NodePtr& value = assigns ? node->child(0)->child(1) : node->child(0);
    const auto isOther = [](const NodePtr& part) {
        static const std::set<Kind> plain{Kind::Literal, Kind::Constant, Kind::Variable, Kind::Builtin,
                                          Kind::Cast,    Kind::Paren,    Kind::Macro};
        return !plain.contains(part->kind) && !part->is(Kind::Binary, "+") && !part->is(Kind::Binary, "*");
    };
    const bool isLocal = variable && variable->storage == Variable::Storage::Local && variable->type->isIntegral();
    return isLocal && value && !findNode(value, isOther) ? variable : nullptr;
}

class StridedLoop {
public:
    StridedLoop(const Draft& draft, const Loop& loop, int axis)
        : m_draft(draft)
        , m_loop(loop)
        , m_axis(axis)
        , m_setter(setterOf(loop))
        , m_offset(loop.start - logicalThreadPolynomial(axis))
    {
    }

    Refusable<Draft> unstrided()
    {
        const KernelFacts& facts = m_draft.facts();
        const Refusable<LaunchSymbols> symbols = launchSymbolsOf(m_draft, facts);
        if (!symbols)
            return symbols.error();
        const Ranges known(facts, *symbols);
        // The launch's shape is about to change.
        const bool knowsShape = m_offset.mentions(
            [](const Atom& atom) { return atom.kind == Atom::Kind::GridDim || atom.kind == Atom::Kind::BlockDim; });
        const Proof isAhead = known.isInvariant(m_offset) && !knowsShape ? known.prove(m_offset) : Proof();
        if (!isAhead || !m_loop.comparison.starts_with('<') || (m_loop.node->child(0) && !m_setter))
            return Refusal{m_loop.node->range, "the loop does not count from the thread's position to a fixed bound"};
        if (const NodePtr use = findOtherUseOfAxis())
            return Refusal{use->range, fmt::format("'{}' ties an iteration to the thread that runs it", describe(use))};
        const Refusable<std::vector<NodePtr>> once = statementsToRunOnce(m_draft, facts, m_loop);
        if (!once)
            return once.error();
        if (!once->empty())
            return Refusal{once->front()->range, "this runs once for each thread, and not for each iteration"};

        const KernelFacts serial = deriveFacts(*m_draft.kernel, serialBody());
        const Loop& whole = *std::ranges::find(serial.loops, m_loop.node->id, [](const Loop& l) { return l.node->id; });
        const Refusable<Iterations> iterations = independentIterationsOf(m_draft, serial, whole, *symbols);
        if (!iterations)
            return iterations.error();
        // The original must have a thread to do the work, and a last step that does not wrap.
        const Proof fits = known.prove(Polynomial(largestInt) - m_offset - iterations->span - extentOn(m_axis));
        const Conditions launches{builtinPolynomial("gridDim", m_axis) - 1, builtinPolynomial("blockDim", m_axis) - 1};
        const Proof proof = both(both(both(launches, iterations->conditions), isAhead), fits);
        if (!proof)
            return Refusal{m_loop.node->range, "the loop's counter may wrap around"};

        Draft result = m_draft;
        requireConditions(result, *proof, *symbols);
        const NodePtr setting = m_setter ? settingOf(m_setter, m_setter->children.back()) : nullptr;
        result.body = withoutUnusedCarriers(
            withReplaced(m_draft.body, m_loop.node, oneIterationOf(m_draft, m_loop, setting, m_loop.node->child(1))));
        result.extras.isExtentReplaced[m_axis] = true;
        addLogicalAxis(result, m_axis, expressionOf(iterations->span, *symbols));
        return result;
    }

private:
    bool knowsAxis(const NodePtr& node) const
    {
        return node->is(Kind::Builtin) ? node->integer == m_axis
                                       : node->is(Kind::Variable) && m_carriers.contains(node->variable.get());
    }

    NodePtr findAxis(const NodePtr& code, const Variable* except = nullptr) const
    {
        return findNode(
            code, [&](const NodePtr& node) { return knowsAxis(node) && (!except || node->variable.get() != except); });
    }

    /// Anything but the loop's start and step that depends on the axis' builtins, directly or through locals.
    NodePtr findOtherUseOfAxis()
    {
        const NodePtr outside = withReplaced(m_draft.body, m_loop.node, build::sequence({}));
        for (size_t known = SIZE_MAX; std::exchange(known, m_carriers.size()) != m_carriers.size();) {
            forEachNode(outside, [&](const NodePtr& node) {
                if (const Variable* local = localDefinedBy(node); local && findAxis(node))
                    m_carriers.insert(local);
            });
        }
        const NodePtr rest = replaceTopDown(outside, [&](const NodePtr& node) {
            return m_carriers.contains(localDefinedBy(node)) ? build::sequence({}) : nullptr;
        });
        NodePtr use = findAxis(rest);
        for (const NodePtr& part : {m_loop.node->child(1), loopBody(*m_loop.node)})
            use = use ? use : findAxis(part, m_loop.counter);
        for (const Function* callee : m_draft.facts().callees)
            use = use ? use : findAxis(callee->body);
        return use;
    }

    /// The body as a launch with one thread on the axis runs it.
    NodePtr serialBody() const
    {
        std::vector<NodePtr> parts = m_loop.node->children;
        const NodePtr counter = uncast(unwrapped(parts[1])->child(0));
        if (const std::optional<int64_t> start = m_offset.constant())
            parts[0] = build::declare("", counter->variable, build::literal(*start, counter->type));
        parts[2] = build::unary("++", counter, counter->type);
        const NodePtr body = withReplaced(m_draft.body, m_loop.node, withChildren(m_loop.node, parts));
        return replaceTopDown(body, [&](const NodePtr& node) {
            const bool isOnAxis = node->is(Kind::Builtin) && node->integer == m_axis;
            return isOnAxis ? build::literal(node->text.ends_with("Dim") ? 1 : 0, node->type) : nullptr;
        });
    }

    NodePtr withoutUnusedCarriers(const NodePtr& body) const
    {
        const NodePtr fewer = replaceTopDown(body, [&](const NodePtr& node) -> NodePtr {
            if (!node->is(Kind::Declarations) || node->children.size() != 1 || !node->hasText)
                return nullptr;
            const VariablePtr& local = node->child(0)->variable;
            const auto isUse = [&](const NodePtr& part) { return part->is(Kind::Variable) && part->variable == local; };
            const bool isUnused = m_carriers.contains(localDefinedBy(node->child(0))) && !findNode(body, isUse);
            return isUnused ? build::sequence({}) : nullptr;
        });
        return fewer == body ? body : withoutUnusedCarriers(fewer);
    }

    const Draft& m_draft;
    const Loop& m_loop;
    int m_axis;
    NodePtr m_setter; ///< null where the counter starts before the loop
    Polynomial m_offset; ///< of the start from the thread's position
    std::set<const Variable*> m_carriers; ///< the locals that depend on the axis before the loop
};

/// Turns the first grid-stride loop into a test, and notes it. Gives the reason if it cannot.
std::optional<Refusal> unstrideNext(Unstrided& result)
{
    std::vector<NodePtr> loops;
    forEachNode(result.draft.body, [&](const NodePtr& node) {
        if (node->isLoop())
            loops.push_back(node);
    });
    for (const NodePtr& written : loops) {
        Draft counted = result.draft;
        const NodePtr node = asForLoop(written);
        if (node != written)
            counted.body = withReplaced(counted.body, written, node);
        const std::vector<Loop>& described = counted.facts().loops;
        const auto loop = std::ranges::find(described, node, &Loop::node);
        for (int axis = 0; axis < 3 && loop != described.end(); ++axis) {
            if (!loop->counter || loop->step != extentOn(axis) || counted.addedExtents[axis])
                continue;
            Refusable<Draft> next = StridedLoop(counted, *loop, axis).unstrided();
            if (!next)
                return next.error();
            result.draft = std::move(*next);
            result.firstLoop = result.counters.empty() ? written->range : result.firstLoop;
            result.counters.push_back(loop->counter->name);
            return std::nullopt;
        }
    }
    return result.draft.moot("the kernel has no grid-stride loop");
}

} // namespace

Refusable<Unstrided> withoutGridStrides(const Draft& draft)
{
    Unstrided result{draft};
    std::optional<Refusal> refusal;
    while (!refusal)
        refusal = unstrideNext(result);
    return result.counters.empty() ? Refusable<Unstrided>(*refusal) : result;
}

} // namespace heddle
