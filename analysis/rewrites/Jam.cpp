#include "Jam.h"

#include "JamStatements.h"
#include "StagedLoop.h"
#include "Uniformity.h"
#include "analysis/ir/Build.h"
#include "analysis/ir/Scalar.h"

#include <algorithm>
#include <fmt/format.h>
#include <utility>

namespace heddle {

namespace {

using Kind = Node::Kind;
using Statements = std::vector<NodePtr>;

NodePtr findReturn(const NodePtr& statement)
{
    return findNode(statement, [](const NodePtr& node) { return node->is(Kind::Return); });
}

/// Whether a declaration may run for a thread that would not have reached it.
bool isHarmless(const NodePtr& statement)
{
    const auto mayFault = [](const NodePtr& node) {
        const bool divides = node->is(Kind::Binary, "/") || node->is(Kind::Binary, "%");
        const bool dividesByCount = divides && unwrapped(node->child(1))->variable
            && !unwrapped(node->child(1))->variable->declaration && unwrapped(node->child(1))->type->isSigned;
        return node->is(Kind::Index) || node->is(Kind::Unary, "*") || node->is(Kind::Call) || assignedVariable(*node)
            || node->is(Kind::Assign) || (node->is(Kind::Member) && node->child(0)->type->isPointer())
            || (node->is(Kind::Variable) && node->variable->storage > Variable::Storage::Local)
            || (divides && !dividesByCount && !evaluate(node->child(1)));
    };
    return statement->is(Kind::Verbatim) || (statement->is(Kind::Declarations) && !findNode(statement, mayFault));
}

class Jammer {
public:
    Jammer(Draft& draft, const ThreadPlacement& placement, const PrintNode& printNode)
        : m_draft(draft)
        , m_placement(placement)
        , m_printNode(printNode)
        , m_unit(indentUnitOf(*draft.kernel))
    {
    }

    Refusable<std::string> run(const std::set<const Variable*>& escaped)
    {
        Refusable<Statements> body = statementsOf(m_draft.body);
        if (body && !findBarrier(m_draft.body))
            body = withGuardsAsReturns(std::move(*body));
        if (!body)
            return body.error();
        Statements statements = m_placement.coordinates;
        statements.insert(statements.end(), body->begin(), body->end());
        // What may run for any thread comes before the test, where the compiler can share it between items.
        if (m_placement.extentTest)
            statements.insert(std::ranges::find_if_not(statements, isHarmless), m_placement.extentTest);

        // Up to the last return, each item runs alone and learns whether it goes on.
        const auto rest = std::find_if(statements.rbegin(), statements.rend(), findReturn).base();
        std::set<const Node*> own;
        for (auto statement = statements.begin(); statement != rest; ++statement) {
            if (!isHarmless(*statement))
                own.insert(statement->get());
        }
        // Around a staged loop, whose barriers the whole block must reach, shared means shared by the block.
        std::set<const Variable*> varying = escaped;
        for (const NodePtr& coordinate : isStaged() ? m_placement.coordinates : Statements())
            varying.insert(coordinate->child(0)->variable.get());
        m_uniformity.emplace(statements, own, *m_placement.item, varying);
        for (const VariablePtr& parameter : m_draft.kernel->parameters) {
            if (m_uniformity->varies(*parameter))
                return Refusal{parameter->nameRange,
                               fmt::format("each thread changes its own copy of '{}'", parameter->name)};
        }

        // The first pass only learns which variables outlive one loop over the items.
        const Statements entry(statements.begin(), rest);
        const Statements remainder(rest, statements.end());
        if (!entry.empty()) {
            m_isLive = m_draft.freshName("isLive");
            m_liveCount = m_draft.freshName("liveCount");
            m_allLive = m_draft.freshName("allLive");
            m_runItems = m_draft.freshName("runItems");
        }
        spell(entry, own, remainder);
        for (const auto& [variable, loops] : m_loopsOf) {
            if (m_declaredInList.contains(variable) && (loops.size() > 1 || escaped.contains(variable)))
                m_arrays.insert(variable);
        }
        if (m_stagedCount < m_draft.staging.loops.size())
            refuse({m_draft.kernel->nameRange, "not every thread of a block runs the staged loop alike"});
        m_isCounting = false;
        std::string text = spell(entry, own, remainder);
        if (m_refusal)
            return *m_refusal;
        return text;
    }

private:
    bool isStaged() const { return !m_draft.staging.loops.empty(); }

    void refuse(const Refusal& refusal) { m_refusal = m_refusal.value_or(refusal); }

    std::string printed(const NodePtr& node)
    {
        const std::optional<std::string> text = m_isCounting ? "" : m_printNode(node);
        if (!text)
            refuse(unprintable(node->range));
        return text.value_or("");
    }

    std::string braced(const std::string& lines) const { return "{" + indented("\n" + lines, m_unit) + "\n}"; }

    static void addLine(std::string& lines, const std::string& line)
    {
        lines += (lines.empty() || line.empty() ? "" : "\n") + line;
    }

    std::string spell(const Statements& entry, const std::set<const Node*>& own, const Statements& remainder)
    {
        if (entry.empty())
            return spellList(remainder);
        std::string text;
        Statements alone;
        for (const NodePtr& statement : entry) {
            if (!own.contains(statement.get()) && !statement->is(Kind::Verbatim) && m_uniformity->isShared(statement))
                addLine(text, printed(statement));
            else
                alone.push_back(withReturnsAsContinues(statement));
        }
        const std::string& item = m_placement.item->name;
        const std::string& count = m_placement.itemCount->name;
        if (std::ranges::all_of(remainder, [](const NodePtr& statement) { return statement->is(Kind::Verbatim); })) {
            addLine(text, forEachItem(alone, "", ""));
            return text;
        }
        addLine(text, fmt::format("bool {}[{}] = {{}};\nint {} = 0;", m_isLive, count, m_liveCount));
        addLine(text, forEachItem(alone, "", fmt::format("{}[{}] = true;\n{}++;", m_isLive, item, m_liveCount)));
        if (isStaged())
            return text + fmt::format("\n\nif (__syncthreads_or({})) {}", m_liveCount, braced(spellList(remainder)));
        // Compiled twice: where all items are live, nothing stands between their statements.
        return text
            + fmt::format("\n\nconst auto {0} = [&](const bool {1}) {2};\nif ({3} == {4})\n{5}{0}(true);\nelse if ({3} "
                          "> 0)\n{5}{0}(false);",
                          m_runItems, m_allLive, braced(spellList(remainder)), m_liveCount, count, m_unit);
    }

    NodePtr withReturnsAsContinues(const NodePtr& statement)
    {
        return replaceTopDown(statement, [&](const NodePtr& node) -> NodePtr {
            if (const NodePtr exit = node->isLoop() ? findReturn(node) : nullptr)
                refuse({exit->range, "a thread returns from inside a loop"});
            if (node->is(Kind::Return) && node->child(0))
                refuse({node->range, "a return carries an expression"});
            return node->is(Kind::Return) ? build::nextIteration() : nullptr;
        });
    }

    std::string skipOfDeadItems() const
    {
        if (m_isLive.empty() || m_runsDeadItems)
            return {};
        return fmt::format("if ({}!{}[{}]) continue;", isStaged() ? "" : "!" + m_allLive + " && ", m_isLive,
                           m_placement.item->name);
    }

    std::string spellStaged(const NodePtr& statement)
    {
        const auto body = [&](const NodePtr& written, bool mayRunDeadItems) {
            const bool outer = std::exchange(m_runsDeadItems, mayRunDeadItems);
            const Refusable<Statements> statements = statementsOf(written);
            if (!statements)
                refuse(statements.error());
            std::string text = braced(statements ? spellList(*statements) : "");
            m_runsDeadItems = outer;
            return text;
        };
        const JamCalls calls{
            [&](const NodePtr& node) { return printed(node); },
            [&](const Statements& statements) { return forEachItem(statements, skipOfDeadItems(), ""); }, body};
        m_stagedCount += m_isCounting ? 1 : 0;
        return spellStagedLoop(m_draft, m_placement, unwrapped(statement),
                               statement->is(Kind::Pragma) ? statement->text : "", calls);
    }

    std::string spellList(const Statements& statements)
    {
        std::string text;
        Statements alone;
        Statements comments;
        const auto flush = [&] {
            addLine(text, alone.empty() ? "" : forEachItem(alone, skipOfDeadItems(), ""));
            alone.clear();
            for (const NodePtr& comment : std::exchange(comments, {}))
                addLine(text, comment->text);
        };
        for (const NodePtr& statement : statements) {
            if (statement->is(Kind::Verbatim)) {
                comments.push_back(statement);
            } else if (m_uniformity->hasSharedControl(statement)) {
                flush();
                const bool isStagedLoop = m_draft.staging.loops.contains(unwrapped(statement)->id);
                addLine(text, isStagedLoop ? spellStaged(statement) : printed(withJammedParts(statement)));
            } else if (m_uniformity->isShared(statement)) {
                flush();
                addLine(text, printed(statement));
            } else {
                std::ranges::move(std::exchange(comments, {}), std::back_inserter(alone));
                alone.push_back(statement);
            }
        }
        flush();
        return text;
    }

    NodePtr jammedBody(const NodePtr& body)
    {
        const bool isBlock = body->is(Kind::Block) && m_uniformity->hasSharedControl(body);
        const Refusable<Statements> statements =
            isBlock || body->is(Kind::Sequence) ? statementsOf(body) : Statements{body};
        if (!statements)
            refuse(statements.error());
        const std::string lines = statements ? spellList(*statements) : "";
        return body->is(Kind::Block) ? build::verbatim(braced(lines)) : build::sequence({build::verbatim(lines)});
    }

    NodePtr withJammedParts(const NodePtr& statement)
    {
        if (statement->is(Kind::Block) || statement->is(Kind::Sequence))
            return jammedBody(statement);
        Statements children = statement->children;
        for (NodePtr& child : children) {
            const bool isPart =
                statement->isLoop() ? child == loopBody(*statement) : child && child != statement->child(0);
            if (statement->is(Kind::Pragma))
                child = withJammedParts(child);
            else if (isPart)
                child = jammedBody(child);
        }
        return withChildren(statement, std::move(children));
    }

    void count(const Statements& statements)
    {
        ++m_loopCount;
        for (const NodePtr& statement : statements) {
            if (const NodePtr barrier = findBarrier(statement))
                refuse({barrier->range, "merged threads may not all reach this barrier together"});
            forEachNode(statement, [&](const NodePtr& node) {
                if (node->variable)
                    m_loopsOf[node->variable.get()].insert(m_loopCount);
            });
            if (!unwrapped(statement)->is(Kind::Declarations))
                continue;
            for (const NodePtr& declaration : unwrapped(statement)->children) {
                if (declaration->variable
                    && (declaration->variable->storage != Variable::Storage::Local
                        || !m_uniformity->varies(*declaration->variable)))
                    refuse({declaration->range, "one declaration mixes what threads share with what they do not"});
                m_declaredInList.insert(declaration->variable.get());
            }
        }
    }

    /// Declares the statement's variable as an array, if it needs to be one, and gives what is left to do for an item.
    NodePtr hoistDeclaration(const NodePtr& statement, std::string& declarations)
    {
        const NodePtr declaration = findNode(statement, [&](const NodePtr& node) {
            return node->is(Kind::Declare) && m_arrays.contains(node->variable.get());
        });
        if (!declaration)
            return statement;
        const std::optional<Declarator> declarator = declaratorOf(statement);
        if (!declarator) {
            refuse({declaration->variable->declaration,
                    fmt::format("'{}' cannot be declared once for each item", declaration->variable->name)});
            return nullptr;
        }
        addLine(declarations,
                fmt::format("{}{}{}[{}]{}{};", declarator->before, declarator->before.ends_with('*') ? "" : " ",
                            declaration->variable->name, m_placement.itemCount->name, declarator->after,
                            isStaged() ? " = {}" : ""));
        const NodePtr& value = declaration->child(0);
        const bool isDefaultBuilt = value && value->range && value->range == declaration->variable->nameRange;
        return value && !isDefaultBuilt ? build::statement(build::assign(build::use(declaration->variable), value))
                                        : nullptr;
    }

    std::string forEachItem(const Statements& statements, const std::string& opening, const std::string& closing)
    {
        if (m_isCounting) {
            count(statements);
            return {};
        }
        std::string text;
        std::string lines;
        for (const NodePtr& statement : statements) {
            const NodePtr forItem = replaceTopDown(hoistDeclaration(statement, text), [&](const NodePtr& node) {
                const bool isArray = node->is(Kind::Variable) && m_arrays.contains(node->variable.get());
                return isArray ? build::index(build::use(node->variable), build::use(m_placement.item), node->type)
                               : nullptr;
            });
            addLine(lines, forItem ? printed(forItem) : "");
        }
        if (lines.empty())
            return text;
        std::string body = opening;
        addLine(body, lines);
        addLine(body, closing);
        addLine(text,
                fmt::format("#pragma unroll\nfor (int {0} = 0; {0} < {1}; {0}++) {2}", m_placement.item->name,
                            m_placement.itemCount->name, braced(body)));
        return text;
    }

    Draft& m_draft;
    const ThreadPlacement& m_placement;
    const PrintNode& m_printNode;
    std::string m_unit;
    std::optional<Uniformity> m_uniformity;
    std::optional<Refusal> m_refusal;
    std::string m_isLive; ///< empty if no item can return
    std::string m_liveCount;
    std::string m_allLive;
    std::string m_runItems;
    bool m_runsDeadItems = false;
    size_t m_stagedCount = 0;
    bool m_isCounting = true;
    int m_loopCount = 0;
    std::map<const Variable*, std::set<int>> m_loopsOf; ///< the loops over items that name each variable
    std::set<const Variable*> m_declaredInList; ///< directly in such a loop, and not in a scope inside it
    std::set<const Variable*> m_arrays;
};

} // namespace

Refusal unprintable(const SourceRange& range)
{
    return {range, "the change lies inside a macro that cannot be spelled out without losing a name"};
}

Refusable<std::string> jam(Draft& draft, const ThreadPlacement& placement, const std::set<const Variable*>& escaped,
                           const PrintNode& printNode)
{
    return Jammer(draft, placement, printNode).run(escaped);
}

} // namespace heddle
