// Before:  for (int k = 0; k < n; k++)         After:  if (lane != 0) sum = 0;
//              sum += a[i * n + k];                    for (k = lane; k < n; k += 32)
//          out[i] = sum;                                   sum += a[i * n + k];
//                                                      sum += __shfl_xor_sync(~0u, sum, 16);   // and so on
//                                                      if (lane != 0) return;
//                                                      out[i] = sum;
//
// The setting is the number of lanes that share a thread's work. They all run its code, with equal values, up to its
// first store. This changes the order of the additions, and so the last bits of the result.
// Needs: threads that do not cooperate, and an axis that they do not use; loops that count up by a fixed step, before
// any store, and that leave nothing behind but floating-point sums which they only add to.

#include "LogicalThreads.h"
#include "LoopHeader.h"
#include "LoopLocals.h"
#include "Rewrite.h"
#include "analysis/ir/Build.h"

#include <algorithm>
#include <fmt/format.h>
#include <utility>

namespace heddle {

namespace {

using Kind = Node::Kind;

constexpr uint32_t warpSize = 32;
constexpr uint32_t blockThreads = 256;
constexpr int64_t maxStep = 1 << 16;

struct SumLoop {
    NodePtr node;
    NodePtr setter;
    int64_t step = 1;
    std::vector<VariablePtr> sums;
};

bool isStore(const Access& access)
{
    return access.writes() && access.root.kind != Root::Kind::Private;
}

/// `e` of the statements `sum += e;`, `sum -= e;`, `sum = sum + e;` and `sum = sum - e;`.
NodePtr termAddedBy(const NodePtr& statement, const Variable* sum)
{
    if (!statement->is(Kind::Expression) || assignedVariable(*unwrapped(statement->child(0))) != sum)
        return nullptr;
    const NodePtr& update = unwrapped(statement->child(0));
    if (update->is(Kind::Assign, "+=") || update->is(Kind::Assign, "-="))
        return update->child(1);
    const NodePtr& value = unwrapped(update->children.back());
    const bool adds = update->is(Kind::Assign, "=") && (value->is(Kind::Binary, "+") || value->is(Kind::Binary, "-"));
    return adds && unwrapped(value->child(0))->variable.get() == sum ? value->child(1) : nullptr;
}

bool isSumIn(const NodePtr& loop, const Variable* variable)
{
    const NodePtr terms = replaceTopDown(loop, [&](const NodePtr& node) { return termAddedBy(node, variable); });
    return variable->type->isFloating() && !findUse(terms, variable);
}

/// A use outside `loop` that might see what the loop leaves in `variable`.
NodePtr findUseOutside(const Draft& draft, const NodePtr& loop, const Variable* variable)
{
    const NodePtr rest = replaceTopDown(draft.body, [&](const NodePtr& node) {
        const bool setsItAnew = node->isLoop() && !holds(node, loop) && !findCarriedUse(node, variable);
        return node == loop || setsItAnew ? build::sequence({}) : nullptr;
    });
    return findUse(rest, variable);
}

/// Whether a 64-bit counter compares with the bound as the loop's own does, and the bound stays the same.
bool hasPlainTest(const Loop& loop)
{
    const NodePtr& test = unwrapped(loop.node->child(1));
    if (!test || (!test->is(Kind::Binary, "<") && !test->is(Kind::Binary, "<=")) || loop.counter->type->bytes < 4)
        return false;
    const NodePtr& tested = test->child(0);
    const NodePtr& counter = tested->is(Kind::Cast, "") ? tested->child(0) : tested;
    const std::vector<const Variable*> assigned = outerAssignments(loop.node);
    const auto changes = [&](const NodePtr& node) {
        return node->variable.get() == loop.counter || std::ranges::contains(assigned, node->variable.get());
    };
    const bool isSigned = loop.counter->type->isSigned && tested->type->isSigned;
    return counter->variable.get() == loop.counter && tested->type->kind == Type::Kind::Integer
        && (isSigned || !loop.counter->type->isSigned || loop.start.constant().value_or(-1) >= 0)
        && !findNode(test->child(1), changes);
}

/// Why lanes might part before the end of the loop, or carry more than named locals through it.
std::optional<Refusal> sharingObstacle(const Draft& draft, const KernelFacts& facts, const NodePtr& loop)
{
    if (const NodePtr jump = findJumpOut(loopBody(*loop)))
        return Refusal{jump->range, "this jumps out of the loop's body"};
    const auto isInLoop = [&](const Access& access) { return access.isInside(loop); };
    const auto last = std::find_if(facts.accesses.rbegin(), facts.accesses.rend(), isInLoop).base();
    if (last == facts.accesses.begin())
        return Refusal{loop->range, "the loop reads no memory", true};
    for (auto access = facts.accesses.begin(); access != facts.accesses.end(); ++access) {
        const auto repeatsLoop = [&](const Node* statement) {
            const bool isPlain = statement->is(Kind::Block) || statement->is(Kind::Sequence) || statement->is(Kind::If);
            return !isPlain && std::ranges::contains(std::prev(last)->statements, statement);
        };
        if (isStore(*access) && (access < last || std::ranges::any_of(access->statements, repeatsLoop)))
            return Refusal{access->node->range, "every lane would make this store before the sum is complete"};
    }
    const NodePtr outside =
        replaceTopDown(draft.body, [&](const NodePtr& node) { return node == loop ? build::sequence({}) : nullptr; });
    const auto isUntracked = [&](const NodePtr& node) {
        const bool isAlias = node->is(Kind::Declare) && node->variable->type->kind == Type::Kind::Reference;
        return isAlias || facts.escaped.contains(node->variable.get());
    };
    const auto isEscapedParameter = [&](const NodePtr& node) {
        return isUntracked(node) && node->variable->storage == Variable::Storage::Parameter;
    };
    const NodePtr around = findNode(outside, isUntracked);
    if (const NodePtr use = around ? around : findNode(loop, isEscapedParameter))
        return Refusal{use->range,
                       fmt::format("'{}' may be carried from one iteration to the next", use->variable->name)};
    return std::nullopt;
}

Refusable<SumLoop> examine(const Draft& draft, const KernelFacts& facts, const Loop& loop)
{
    SumLoop found{loop.node, setterOf(loop), loop.step.constant().value_or(0)};
    std::vector<const Variable*> others;
    for (const Variable* variable : outerAssignments(loop.node)) {
        if (isSumIn(loop.node, variable))
            found.sums.push_back(findUse(loop.node, variable)->variable);
        else
            others.push_back(variable);
    }
    if (found.sums.empty())
        return draft.moot("no loop adds up a floating-point sum in a local");
    if (!found.setter || found.step < 1 || found.step > maxStep || !hasPlainTest(loop))
        return Refusal{loop.node->range, "the loop does not count up to a fixed bound by a fixed number"};
    for (const Variable* variable : others) {
        const NodePtr carried = variable == loop.counter ? nullptr : findCarriedUse(loopBody(*loop.node), variable);
        if (const NodePtr use = carried ? carried : findUseOutside(draft, loop.node, variable))
            return Refusal{use->range, fmt::format("'{}' depends on the order of the iterations", variable->name)};
    }
    if (std::optional<Refusal> obstacle = sharingObstacle(draft, facts, loop.node))
        return *obstacle;
    return found;
}

/// The lanes' axis first, since it must run along the hardware's x.
std::vector<int> axesWithLanes(const Draft& draft)
{
    std::vector<int> axes = axesReadBy(draft);
    int free = 0;
    while (std::ranges::contains(axes, free))
        ++free;
    axes.insert(axes.begin(), free);
    return axes;
}

Refusable<std::vector<SumLoop>> findSumLoops(const Draft& draft)
{
    const KernelFacts& facts = draft.facts();
    std::vector<SumLoop> loops;
    Refusal refusal = draft.moot("no loop adds up a floating-point sum in a local");
    for (const Loop& loop : facts.loops) {
        const auto isAround = [&](const SumLoop& outer) { return holds(outer.node, loop.node); };
        if (loop.function != draft.kernel || std::ranges::any_of(loops, isAround))
            continue;
        if (const Refusable<SumLoop> found = examine(draft, facts, loop))
            loops.push_back(*found);
        else if (refusal.isMoot)
            refusal = found.error();
    }
    if (loops.empty())
        return refusal;
    const std::vector<int> axes = axesWithLanes(draft);
    if (std::optional<Refusal> obstacle = mappingObstacle(draft, axes))
        return *obstacle;
    if (axes.size() > 3)
        return Refusal{loops.front().node->range, "the kernel uses all three axes, so none is left for the lanes"};
    if (!draft.tables.empty())
        return Refusal{loops.front().node->range, "the block's private tables need all its threads to the end"};
    return loops;
}

class Splitter {
public:
    Splitter(Draft& draft, uint32_t lanes)
        : m_draft(draft)
        , m_lanes(lanes)
        , m_lane(build::variable(draft.freshName("lane"), types::int32()))
        , m_isHelper(build::binary("!=", build::use(m_lane), build::literal(0)))
    {
    }

    NodePtr split(const std::vector<SumLoop>& loops, int axis)
    {
        const NodePtr body = replaceTopDown(withHelpersGone(m_draft.body, loops), [&](const NodePtr& node) {
            const auto found = std::ranges::find(loops, unwrapped(node), &SumLoop::node);
            return found == loops.end() ? nullptr : shared(node, *found);
        });
        return withOpening(body, build::declare("const int", m_lane, positionOn(axis)));
    }

private:
    bool stores(const NodePtr& statement) const
    {
        return std::ranges::any_of(m_draft.facts().accesses,
                                   [&](const Access& access) { return isStore(access) && access.isInside(statement); });
    }

    /// Lets all lanes but the first return before the first store on each way through `statement`.
    NodePtr withHelpersGone(const NodePtr& statement, const std::vector<SumLoop>& loops) const
    {
        if (!statement || !stores(statement))
            return statement;
        const auto holdsLoop = [&](const NodePtr& code) {
            return std::ranges::any_of(loops, [&](const SumLoop& loop) { return holds(code, loop.node); });
        };
        if (!holdsLoop(statement))
            return withOpening(statement, build::ifThen(m_isHelper, build::returnNothing()));
        std::vector<NodePtr> children = statement->children;
        for (NodePtr& child : children) {
            const NodePtr written = std::exchange(child, withHelpersGone(child, loops));
            if (child != written && !holdsLoop(written) && !statement->is(Kind::If))
                break;
        }
        return withChildren(statement, std::move(children));
    }

    static NodePtr addTo(const NodePtr& target, const NodePtr& amount)
    {
        Node update = *build::assign(target, amount);
        update.text = "+=";
        return std::make_shared<const Node>(std::move(update));
    }

    /// The lanes of one logical thread. The block's shape is fixed, so this may name the hardware's threadIdx.
    NodePtr laneMask() const
    {
        const std::string first = fmt::format("{:#x}u", ~0U >> (warpSize - m_lanes));
        const std::string mask = fmt::format("{} << threadIdx.y % {} * {}", first, warpSize / m_lanes, m_lanes);
        return build::constant(m_lanes == warpSize ? first : mask, 0, types::uint32());
    }

    /// The lanes count in 64 bits, so that their longer step cannot wrap where the loop's own does not.
    NodePtr shared(const NodePtr& statement, const SumLoop& loop)
    {
        static const Type wide{.kind = Type::Kind::Integer, .bytes = 8, .isSigned = true, .spelling = "long long"};
        static const Function shuffle{
            .name = "__shfl_xor_sync", .returnType = types::none(), .intrinsic = Intrinsic::WarpOperation};
        const NodePtr& test = loop.node->child(1);
        const NodePtr& counter = uncast(unwrapped(test)->child(0));
        const VariablePtr own = build::variable(m_draft.freshName(counter->variable->name + "_lane"), &wide);
        const NodePtr& start = loop.setter->children.back();
        const bool converts = unwrapped(start)->is(Kind::Cast, "") && !uncast(start)->is(Kind::Literal);
        const NodePtr ahead =
            loop.step == 1 ? build::use(m_lane) : build::binary("*", build::use(m_lane), build::literal(loop.step));
        const NodePtr typedStart = converts ? build::cast(counter->type, start) : start;
        const bool isFromZero = uncast(start)->is(Kind::Literal) && uncast(start)->text == "0";
        const NodePtr first = isFromZero ? ahead : build::binary("+", build::cast(&wide, typedStart), ahead);
        const auto testAt = [&](const NodePtr& value) {
            return replaceTopDown(test, [&](const NodePtr& node) { return node == counter ? value : nullptr; });
        };

        std::vector<NodePtr> statements;
        std::ranges::transform(loop.sums, std::back_inserter(statements), [&](const VariablePtr& sum) {
            return build::ifThen(m_isHelper, build::statement(build::assign(build::use(sum), build::literal(0))));
        });
        const bool declares = loop.setter->is(Kind::Declare);
        if (!declares)
            statements.push_back(build::declare(wide.spelling, own, nullptr));
        const NodePtr header =
            withChildren(loop.node,
                         {declares ? build::declare(wide.spelling, own, first) : build::assign(build::use(own), first),
                          testAt(build::use(own)), addTo(build::use(own), build::literal(loop.step * m_lanes)),
                          withOpening(loopBody(*loop.node), settingOf(loop.setter, build::use(own)))});
        const NodePtr changed =
            replaceTopDown(statement, [&](const NodePtr& node) { return node == loop.node ? header : nullptr; });
        // A start such as `size_t(0) - 1` skips the loop, but is negative to the lanes.
        const bool mayLookNegative = !isFromZero && !counter->type->isSigned && counter->type->bytes == wide.bytes;
        statements.push_back(mayLookNegative ? build::ifThen(testAt(typedStart), changed) : changed);
        for (const VariablePtr& sum : loop.sums) {
            for (uint32_t distance = m_lanes / 2; distance > 0; distance /= 2) {
                const NodePtr others = build::call(shuffle.name, sum->type,
                                                   {laneMask(), build::use(sum), build::literal(distance)}, &shuffle);
                statements.push_back(build::statement(addTo(build::use(sum), others)));
            }
        }
        return build::sequence(statements);
    }

    Draft& m_draft;
    uint32_t m_lanes;
    VariablePtr m_lane;
    NodePtr m_isHelper;
};

Refusable<Offer> prepare(const Draft& draft)
{
    const Refusable<std::vector<SumLoop>> loops = findSumLoops(draft);
    if (!loops)
        return loops.error();
    return Offer{.range = loops->front().node->range,
                 .description = fmt::format("let a warp add up {} together", loops->front().sums.front()->name),
                 .settings = {"32", "8", "16", "4"}};
}

Refusable<Draft> apply(Draft draft, const std::string& setting)
{
    const auto lanes = uint32_t(std::stoul(setting));
    const std::vector<int> axes = axesWithLanes(draft);
    draft.body = Splitter(draft, lanes).split(*findSumLoops(draft), axes.front());
    addLogicalAxis(draft, axes.front(), build::literal(lanes));
    draft.mapping = ThreadMapping{.axes = axes, .block = {lanes, blockThreads / lanes, 1}};
    draft.isReordered = true;
    draft.changes.push_back(fmt::format("sums split over {} lanes", lanes));
    return draft;
}

} // namespace

const Rewrite splitSums{"split-sum", "Split a sum over a warp", prepare, apply, Rewrite::Role::Structural, 2, true};

} // namespace heddle
