#include "Jam.h"

#include "ItemLoops.h"
#include "JamStatements.h"
#include "analysis/ir/Build.h"

#include <algorithm>
#include <fmt/format.h>

namespace heddle {

namespace {

using Kind = Node::Kind;
using Statements = std::vector<NodePtr>;

constexpr uint64_t minItemsForRolledEdges = 8;
constexpr int maxUnrolled = 128;

/// `c` of `if (c) return;`, or null.
NodePtr exitConditionOf(const NodePtr& statement)
{
    if (!statement->is(Kind::If) || statement->child(2))
        return nullptr;
    const NodePtr& branch = statement->child(1);
    const NodePtr& only = branch->is(Kind::Block) && branch->children.size() == 1 ? branch->child(0) : branch;
    return only->is(Kind::Return) && !only->child(0) ? statement->child(0) : nullptr;
}

NodePtr negated(const NodePtr& condition)
{
    return condition->is(Kind::Unary, "!") ? condition->child(0) : build::unary("!", condition, types::boolean());
}

/// Splits the body in two. In the entry, which reaches to the last return, each item runs alone and learns whether it
/// goes on. In the rest, the items run side by side.
class Jammer {
public:
    Jammer(Draft& draft, Realisation& real, const ThreadPlacement& placement, const JamInput& input)
        : m_draft(draft)
        , m_real(real)
        , m_placement(placement)
        , m_input(input)
        , m_unit(indentUnitOf(*draft.kernel))
        , m_isSingle(draft.itemCount() == 1)
        , m_isStaged(!draft.staging.loops.empty())
    {
    }

    Refusable<std::string> run()
    {
        unrollNestsOnFastPathOnly();
        const Refusable<Statements> body = topStatementsOf(m_draft.body);
        if (!body)
            return body.error();
        Statements statements = m_placement.coordinates;
        statements.insert(statements.end(), body->begin(), body->end());
        // What may run for any thread comes before the test, where the compiler can share it between items.
        if (m_placement.extentTest)
            statements.insert(std::ranges::find_if(statements,
                                                   [&](const NodePtr& statement) {
                                                       return !isHarmless(statement) || readsFlag(statement);
                                                   }),
                              m_placement.extentTest);
        const auto rest = statements.begin() + ptrdiff_t(entryLength(statements));
        m_entry = {statements.begin(), rest};
        m_rest = {rest, statements.end()};
        if (std::ranges::any_of(m_entry, [&](const NodePtr& statement) { return readsFlag(statement); }))
            return Refusal{m_draft.kernel->nameRange, "a boundary test comes before the thread's position is known"};
        for (const NodePtr& statement : m_entry) {
            if (!isHarmless(statement))
                m_own.insert(statement.get());
        }

        const Uniformity uniformity(statements, m_own, *m_placement.item, knownToVary());
        for (const VariablePtr& parameter : m_draft.kernel->parameters) {
            if (uniformity.varies(*parameter))
                return Refusal{parameter->nameRange,
                               fmt::format("each thread changes its own copy of '{}'", parameter->name)};
        }
        chooseNames();
        ItemLoops loops(m_draft, m_real, m_placement, uniformity, m_input.printNode, m_liveness);
        return loops.twice(m_input.escaped, [&] { return spell(loops, uniformity); });
    }

private:
    /// Unrolled, with a test between every two statements, the slow path takes seconds to compile.
    void unrollNestsOnFastPathOnly()
    {
        if (m_isStaged || !m_placement.extentTest || m_draft.itemCount() < minItemsForRolledEdges)
            return;
        const auto isFull = [](const NodePtr& node) {
            return node->is(Kind::Pragma, "#pragma unroll") && node->id == 0;
        };
        const auto isNest = [&](const NodePtr& node) { return isFull(node) && findNode(node->child(0), isFull); };
        const Refusable<Statements> top = topStatementsOf(m_draft.body);
        if (!top || !findNode(m_draft.body, isNest)
            || std::any_of(top->begin(), top->begin() + ptrdiff_t(entryLength(*top)),
                           [&](const NodePtr& statement) { return findNode(statement, isNest); }))
            return;
        m_path = m_draft.freshName("path");
        m_fast = m_draft.freshName("FastPath");
        m_slow = m_draft.freshName("EdgePath");
        m_unrolled = m_draft.freshName("unrolled");
        const std::string directive = fmt::format("#pragma unroll(decltype({})::{})", m_path, m_unrolled);
        m_draft.body = replaceTopDown(m_draft.body, [&](const NodePtr& node) {
            return isNest(node) ? build::pragma(directive, node->child(0)) : nullptr;
        });
    }

    bool readsFlag(const NodePtr& statement) const
    {
        return m_input.isInterior
            && findNode(statement, [&](const NodePtr& node) { return node->variable == m_input.isInterior; });
    }

    size_t entryLength(const Statements& statements) const
    {
        size_t length = entryLengthOf(statements);
        const auto isTested = [&](const NodePtr& declaration) {
            return declaration->is(Kind::Declare) && findNode(m_input.interiorTest, [&](const NodePtr& node) {
                       return node->variable == declaration->variable;
                   });
        };
        for (size_t index = length; index < statements.size(); ++index)
            length = findNode(statements[index], isTested) ? index + 1 : length;
        return length;
    }

    /// Around a staged loop, whose barriers the whole block must reach, shared means shared by the block. Only
    /// threads with work run its iterations, so what those change is not shared, but for an even loop's counter.
    std::set<const Variable*> knownToVary() const
    {
        std::set<const Variable*> varying = m_input.escaped;
        for (const NodePtr& coordinate : m_isStaged ? m_placement.coordinates : Statements())
            varying.insert(coordinate->child(0)->variable.get());
        forEachNode(m_draft.body, [&](const NodePtr& loop) {
            if (!m_draft.staging.loops.contains(loop->id))
                return;
            forEachNode(m_draft.staging.unevenLoops.contains(loop->id) ? loop : loopBody(*loop),
                        [&](const NodePtr& node) {
                            if (const Variable* assigned = assignedVariable(*node))
                                varying.insert(assigned);
                        });
        });
        return varying;
    }

    void chooseNames()
    {
        if (m_entry.empty() && !m_input.interiorTest)
            return;
        m_liveness.isLive = m_draft.freshName("isLive");
        m_liveCount = m_draft.freshName("liveCount");
        m_liveness.hasLiveItem = m_isSingle ? m_liveness.isLive : m_liveCount + " > 0";
        if (!m_isStaged)
            m_liveness.allLive = m_input.isInterior ? m_input.isInterior->name : m_draft.freshName("allLive");
        m_interiorCount = m_draft.freshName(m_isSingle ? "liesInside" : "interiorCount");
        m_runItems = m_draft.freshName(m_isSingle ? "run" : "runItems");
    }

    std::string spell(ItemLoops& loops, const Uniformity& uniformity)
    {
        if (m_liveness.isLive.empty())
            return loops.spell(m_rest, false);
        const bool hasRest =
            !std::ranges::all_of(m_rest, [](const NodePtr& statement) { return statement->is(Kind::Verbatim); });
        std::string text = m_isSingle ? singleEntry(loops) : itemsEntry(loops, uniformity, hasRest);
        if (!hasRest)
            return text;
        const std::string rest = braced(loops.spell(m_rest, m_isStaged || !m_isSingle), m_unit);
        if (m_isStaged)
            return text + fmt::format("\n\nif (__syncthreads_or({})) {}", m_liveness.hasLiveItem, rest);
        if (m_isSingle && !m_input.isInterior)
            return text + fmt::format("\nif ({}) {}", m_liveness.isLive, rest);

        // Compiled twice: where all items are live, nothing stands between their statements.
        std::string isClear = m_isSingle ? (m_input.interiorTest ? m_interiorCount : m_liveness.isLive)
                                         : fmt::format("{} == {}", m_input.interiorTest ? m_interiorCount : m_liveCount,
                                                       m_placement.itemCount->name);
        if (findBarrier(m_draft.body) || !m_input.blockOpening.empty())
            isClear = fmt::format("__syncthreads_and({})", isClear);
        const std::string opening = m_input.blockOpening.empty() ? "" : m_input.blockOpening + "__syncthreads();\n";
        std::string parameters = "const bool " + m_liveness.allLive;
        std::array<std::string, 2> arguments{"true", "false"};
        text += "\n";
        if (!m_path.empty()) {
            parameters += ", auto " + m_path;
            for (const auto& [index, name, factor] : {std::tuple(0, m_fast, maxUnrolled), std::tuple(1, m_slow, 1)}) {
                text += fmt::format("\nstruct {} {{ enum {{ {} = {} }}; }};", name, m_unrolled, factor);
                arguments[index] += fmt::format(", {}()", name);
            }
        }
        return text
            + fmt::format("\nconst auto {} = [&]({}) {};\nif ({}) {} else if ({}) {}", m_runItems, parameters, rest,
                          isClear, braced(fmt::format("{}{}({});", opening, m_runItems, arguments[0]), m_unit),
                          m_liveness.hasLiveItem, braced(fmt::format("{}({});", m_runItems, arguments[1]), m_unit));
    }

    std::string itemsEntry(ItemLoops& loops, const Uniformity& uniformity, bool hasRest)
    {
        std::string text;
        Statements alone;
        for (const NodePtr& statement : m_entry) {
            if (!m_own.contains(statement.get()) && !statement->is(Kind::Verbatim) && uniformity.isShared(statement))
                addLine(text, loops.print(statement));
            else
                alone.push_back(withReturnsAsContinues(statement, loops));
        }
        if (hasRest) {
            addLine(text,
                    fmt::format("bool {}[{}] = {{}};\nint {} = 0{};", m_liveness.isLive, m_placement.itemCount->name,
                                m_liveCount, m_input.interiorTest ? ", " + m_interiorCount + " = 0" : ""));
            alone.push_back(build::verbatim(
                fmt::format("{}[{}] = true;\n{}++;", m_liveness.isLive, m_placement.item->name, m_liveCount)));
            if (m_input.interiorTest)
                alone.push_back(build::ifThen(m_input.interiorTest, build::verbatim(m_interiorCount + "++;")));
        }
        addLine(text, loops.forEachItem(alone));
        return text;
    }

    std::string singleEntry(ItemLoops& loops)
    {
        std::string text;
        const auto firstOwn = std::ranges::find_if_not(m_entry, isHarmless);
        for (const NodePtr& statement : Statements(m_entry.begin(), firstOwn))
            addLine(text, loops.print(statement));
        Statements own(firstOwn, m_entry.end());
        const VariablePtr isLive = build::variable(m_liveness.isLive, types::boolean());
        if (!std::ranges::contains(own, nullptr, exitConditionOf)) {
            std::ranges::transform(own, own.begin(),
                                   [](const NodePtr& exit) { return negated(exitConditionOf(exit)); });
            const NodePtr value = own.empty() ? build::constant("true", 1, types::boolean()) : build::chain("&&", own);
            addLine(text, loops.print(build::declare("const bool", isLive, value), own));
        } else {
            std::ranges::transform(own, own.begin(),
                                   [&](const NodePtr& statement) { return withReturnsAsContinues(statement, loops); });
            own.push_back(build::verbatim(isLive->name + " = true;"));
            addLine(text, fmt::format("bool {} = false;\n{} while (false);", isLive->name, loops.inScope("do", own)));
        }
        if (m_input.interiorTest) {
            const NodePtr inside = build::declare("const bool", build::variable(m_interiorCount, types::boolean()),
                                                  build::binary("&&", build::use(isLive), m_input.interiorTest));
            addLine(text, loops.print(inside, {m_input.interiorTest}));
        }
        return text;
    }

    static NodePtr withReturnsAsContinues(const NodePtr& statement, ItemLoops& loops)
    {
        return replaceTopDown(statement, [&](const NodePtr& node) -> NodePtr {
            const auto isReturn = [](const NodePtr& inner) { return inner->is(Kind::Return); };
            if (const NodePtr exit = node->isLoop() ? findNode(node, isReturn) : nullptr)
                loops.refuse({exit->range, "a thread returns from inside a loop"});
            if (node->is(Kind::Return) && node->child(0))
                loops.refuse({node->range, "a return carries an expression"});
            return node->is(Kind::Return) ? build::nextIteration() : nullptr;
        });
    }

    Draft& m_draft;
    Realisation& m_real;
    const ThreadPlacement& m_placement;
    const JamInput& m_input;
    std::string m_unit;
    bool m_isSingle;
    bool m_isStaged;
    Statements m_entry;
    Statements m_rest;
    std::set<const Node*> m_own; ///< the statements of the entry that each item runs for itself
    Liveness m_liveness;
    std::string m_liveCount;
    std::string m_interiorCount;
    std::string m_runItems;
    std::string m_path; ///< empty unless the two paths unroll differently, as the next three
    std::string m_fast;
    std::string m_slow;
    std::string m_unrolled;
};

} // namespace

Refusal unprintable(const SourceRange& range)
{
    return {range, "the change lies inside a macro that cannot be spelled out without losing a name"};
}

Refusable<std::string> jam(Draft& draft, Realisation& real, const ThreadPlacement& placement, const JamInput& input)
{
    return Jammer(draft, real, placement, input).run();
}

} // namespace heddle
