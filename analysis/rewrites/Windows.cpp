#include "Windows.h"

#include "CountedLoop.h"
#include "ElementType.h"
#include "JamStatements.h"
#include "LogicalThreads.h"
#include "Uniformity.h"
#include "analysis/ir/Build.h"
#include "analysis/ir/Scalar.h"

#include <algorithm>

namespace heddle {

namespace {

using Kind = Node::Kind;

constexpr int64_t maxDistance = 64;
// With fewer loads of each element, the cache does as well.
constexpr int64_t minLoads = 5;

/// The code as an interior thread runs it, without the branches that it skips.
NodePtr onInteriorPath(const Draft& draft, const NodePtr& code)
{
    const NodePtr body = replaceTopDown(code, [&](const NodePtr& node) {
        const auto found = draft.interior.values.find(node->id);
        return found == draft.interior.values.end() ? nullptr : found->second;
    });
    return replaceBottomUp(body, [](const NodePtr& node) {
        const auto isWrittenLeaf = [](const NodePtr& part) { return part->children.empty() && part->id != 0; };
        const bool isDecided =
            (node->is(Kind::If) || node->is(Kind::Conditional)) && !findNode(node->child(0), isWrittenLeaf);
        const std::optional<Scalar> outcome = isDecided ? evaluate(node->child(0)) : std::nullopt;
        const NodePtr taken = outcome ? node->child(outcome->isTrue() ? 1 : 2) : node;
        return taken ? taken : build::sequence({});
    });
}

/// Whether `target` runs in every iteration of the loops between `node` and it.
bool runsThroughout(const NodePtr& node, const NodePtr& target)
{
    if (!node || alwaysReaches(node, target))
        return node != nullptr;
    const auto jumps = [](const NodePtr& part) { return part->is(Kind::Break) || part->is(Kind::Continue); };
    if (node->is(Kind::For))
        return !findNode(node, jumps) && runsThroughout(loopBody(*node), target);
    return (node->is(Kind::Block) || node->is(Kind::Sequence) || node->is(Kind::Pragma))
        && std::ranges::any_of(node->children, [&](const NodePtr& child) { return runsThroughout(child, target); });
}

/// How far a load lies from the thread's own element on one axis: `constant` plus or minus loop counters.
struct Distance {
    int64_t constant = 0;
    std::vector<std::pair<NodePtr, int64_t>> counters;
    int64_t least = 0;
    int64_t most = 0;
};

class WindowReader {
public:
    WindowReader(const Draft& draft, const LaunchSymbols& symbols)
        : m_draft(draft)
        , m_symbols(symbols)
        , m_axes(mappingOf(draft).axes)
        , m_body(onInteriorPath(draft, draft.body))
        , m_facts(deriveFacts(*draft.kernel, m_body))
    {
        // The jam splits the body as written. A branch that comes last only on the interior path is no guard to it.
        if (const Refusable<std::vector<NodePtr>> statements = topStatementsOf(draft.body)) {
            const auto rest = statements->begin() + ptrdiff_t(entryLengthOf(*statements));
            m_rest = onInteriorPath(draft, build::sequence({rest, statements->end()}));
        }
    }

    std::optional<Window> windowOf(const Root& root, Conditions& conditions)
    {
        m_conditions.clear();
        m_pitch.reset();
        std::vector<std::pair<const Access*, std::array<Distance, 2>>> loads;
        for (const Access& access : m_facts.accesses) {
            if (const auto distances = access.root == root ? distancesOf(access) : std::nullopt)
                loads.emplace_back(&access, *distances);
        }
        if (loads.empty() || m_draft.facts().isWritten(root) || !isNameable(*root.variable))
            return std::nullopt;

        const Access& one = *loads.front().first;
        Window window{.array = root.name,
                      .stem = stemOf(one),
                      .typeSpelling = *elementTypeOf(one),
                      .bytes = one.type->bytes,
                      .first = {INT64_MAX, INT64_MAX},
                      .last = {INT64_MIN, INT64_MIN}};
        int64_t loadCount = 0;
        for (const auto& [access, distances] : loads) {
            for (int axis = 0; axis < 2; ++axis) {
                window.first[axis] = std::min(window.first[axis], distances[axis].least);
                window.last[axis] = std::max(window.last[axis], distances[axis].most);
            }
            loadCount += (distances[0].most - distances[0].least + 1) * (distances[1].most - distances[1].least + 1);
        }
        const int64_t span = window.last[0] - window.first[0];
        if (loadCount < minLoads || std::max(span, window.last[1] - window.first[1]) > 2 * maxDistance)
            return std::nullopt;

        // All that lies between the first element that is read and the last is inside the array.
        window.unreadBefore = window.unreadAfter = span;
        for (const auto& [access, distances] : loads) {
            if (distances[1].least == window.first[1])
                window.unreadBefore = std::min(window.unreadBefore, distances[0].least - window.first[0]);
            if (distances[1].most == window.last[1])
                window.unreadAfter = std::min(window.unreadAfter, window.last[0] - distances[0].most);
            window.places[access->node->id] = {placeOf(distances[0], window.first[0]),
                                               placeOf(distances[1], window.first[1])};
        }
        if (m_pitch) {
            window.pitch = expressionOf(*m_pitch, m_symbols);
            m_conditions.push_back(*m_pitch - span);
            if (findNode(window.pitch,
                         [&](const NodePtr& node) { return node->variable && !isNameable(*node->variable); }))
                return std::nullopt;
        }
        conditions.insert(conditions.end(), m_conditions.begin(), m_conditions.end());
        return window;
    }

private:
    /// Whether the parameter has its first value and its name throughout the body.
    bool isNameable(const Variable& parameter) const
    {
        const auto hides = [&](const NodePtr& node) {
            return node->is(Kind::Declare) && node->variable->name == parameter.name;
        };
        return parameter.storage == Variable::Storage::Parameter && !m_facts.escaped.contains(&parameter)
            && !isAssignedIn(m_body, &parameter) && !findNode(m_body, hides);
    }

    static NodePtr placeOf(const Distance& distance, int64_t first)
    {
        NodePtr place = distance.constant == first ? nullptr : build::literal(distance.constant - first);
        for (const auto& [counter, sign] : distance.counters)
            place = place || sign < 0 ? build::binary(sign > 0 ? "+" : "-", place ? place : build::literal(0), counter)
                                      : counter;
        return place;
    }

    /// The value of a polynomial in small constants and arguments, which become conditions.
    std::optional<int64_t> smallValueOf(const Polynomial& value)
    {
        return value.evaluate([&](const Atom& atom) -> std::optional<int64_t> {
            const auto seen = m_draft.evidence.integers.find(atom.name);
            const int64_t number = atom.kind == Atom::Kind::Constant ? atom.value
                : seen != m_draft.evidence.integers.end()            ? seen->second
                                                                     : INT64_MAX;
            if (!m_symbols.nodes.contains(atom.name) || number < -maxDistance || number > maxDistance)
                return std::nullopt;
            const Polynomial symbol(std::make_shared<const Atom>(atom));
            m_conditions.insert(m_conditions.end(), {symbol - number, Polynomial(number) - symbol});
            return number;
        });
    }

    std::optional<Distance> distanceOf(Polynomial value, const Access& access, std::set<size_t>& usedLoops)
    {
        Distance distance;
        for (const size_t index : access.loops) {
            const Loop& loop = m_facts.loops[index];
            const std::optional<CountedLoop> counted = countedLoopOf(*loop.node);
            const std::optional<Polynomial> sign = value.coefficientOf(loop.iteration);
            const std::optional<int64_t> start = smallValueOf(loop.start);
            const std::optional<int64_t> bound = loop.comparison.empty() ? std::nullopt : smallValueOf(loop.bound);
            if (!counted || counted->step != 1 || !sign || !start || !bound)
                return std::nullopt;
            const int64_t steps = *bound - *start - (counted->includesBound ? 0 : 1);
            const auto hides = [&](const NodePtr& node) {
                return node->is(Kind::Declare) && node->variable->name == loop.counter->name;
            };
            const bool isUnsigned = !loop.counter->type->isSigned || !counted->bound->type->isSigned;
            if (steps < 0 || (isUnsigned && *start < 0) || findNode(loopBody(*loop.node), hides))
                return std::nullopt;
            if (*sign == 0)
                continue;
            if ((*sign != 1 && *sign != -1) || !usedLoops.insert(index).second)
                return std::nullopt;
            const int64_t direction = *sign->constant();
            value = value - *sign * iterationOf(loop);
            distance.counters.emplace_back(build::use(counted->counter->variable), direction);
            distance.constant -= direction * *start;
            (direction > 0 ? distance.most : distance.least) += direction * steps;
        }
        const std::optional<int64_t> rest = smallValueOf(value);
        if (!rest)
            return std::nullopt;
        return Distance{distance.constant + *rest, distance.counters, distance.least + *rest, distance.most + *rest};
    }

    std::optional<std::array<Distance, 2>> distancesOf(const Access& access)
    {
        const auto isTwin = [&](const NodePtr& node) { return node->id == access.node->id && node != access.node; };
        const NodePtr inRest = findNode(m_rest, [&](const NodePtr& node) { return node->id == access.node->id; });
        // A load from the tile does not evaluate the index.
        const bool hasEffects = mayWriteMemory(access.node)
            || findNode(access.node, [](const NodePtr& node) { return assignedVariable(*node) != nullptr; });
        if (m_axes.size() > 2 || access.function != m_draft.kernel || !access.node->is(Kind::Index)
            || !elementTypeOf(access) || access.root.element->bytes != access.type->bytes
            || !spelledAs(m_draft.body, access.node->id) || findNode(m_body, isTwin) || hasEffects || !inRest
            || !runsThroughout(m_rest, inRest))
            return std::nullopt;
        Polynomial index;
        for (const auto& [monomial, coefficient] : access.offset.terms()) {
            if (coefficient % access.type->bytes != 0)
                return std::nullopt;
            index = index + termOf(monomial, coefficient / access.type->bytes);
        }
        Polynomial across = index - logicalThreadPolynomial(m_axes[0]);
        Polynomial down;
        if (m_axes.size() == 2) {
            const std::optional<Polynomial> pitch =
                index.coefficientOf(builtinPolynomial("threadIdx", m_axes[1]).toString());
            const std::optional<Polynomial> rows =
                pitch && m_symbols.nodes.contains(pitch->toString()) && m_pitch.value_or(*pitch) == *pitch
                ? index.coefficientOf(pitch->toString())
                : std::nullopt;
            if (!rows)
                return std::nullopt;
            m_pitch = pitch;
            across = across - *rows * *pitch;
            down = *rows - logicalThreadPolynomial(m_axes[1]);
        }
        std::set<size_t> usedLoops;
        const std::optional<Distance> x = distanceOf(across, access, usedLoops);
        const std::optional<Distance> y = distanceOf(down, access, usedLoops);
        return x && y ? std::optional(std::array{*x, *y}) : std::nullopt;
    }

    const Draft& m_draft;
    const LaunchSymbols& m_symbols;
    std::vector<int> m_axes;
    NodePtr m_body;
    KernelFacts m_facts;
    NodePtr m_rest; ///< the statements after the last return
    Conditions m_conditions;
    std::optional<Polynomial> m_pitch;
};

} // namespace

Windows windowsOf(const Draft& draft)
{
    const KernelFacts& facts = draft.facts();
    std::vector<Root> roots = facts.argumentRoots();
    std::erase_if(roots, [&](const Root& root) {
        const auto isLoopedOver = [&](const Access& access) { return access.root == root && !access.loops.empty(); };
        return facts.isWritten(root)
            || (std::ranges::count(facts.accesses, root, &Access::root) < minLoads
                && std::ranges::none_of(facts.accesses, isLoopedOver));
    });
    const Refusable<LaunchSymbols> symbols = roots.empty() ? Refusal() : launchSymbolsOf(draft, facts);
    if (!symbols)
        return {};
    Windows found{.symbols = *symbols};
    WindowReader reader(draft, found.symbols);
    for (const Root& root : roots) {
        if (std::optional<Window> window = reader.windowOf(root, found.conditions))
            found.windows.push_back(std::move(*window));
    }
    return found;
}

} // namespace heddle
