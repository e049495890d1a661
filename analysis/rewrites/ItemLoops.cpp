#include "ItemLoops.h"

#include "Jam.h"
#include "JamStatements.h"
#include "LoopLocals.h"
#include "StagedLoop.h"
#include "WrittenNames.h"
#include "analysis/ir/Build.h"

#include <algorithm>
#include <fmt/format.h>
#include <utility>

namespace heddle {

using Kind = Node::Kind;

namespace {

/// A use in `statements` of something from outside them that has the name of `variable`.
NodePtr findNamesake(const std::vector<NodePtr>& statements, const Variable& variable)
{
    const NodePtr code = build::sequence(statements);
    return findNode(code, [&](const NodePtr& node) {
        const bool isNamed = node->is(Kind::Variable) || node->is(Kind::Constant);
        return isNamed && node->text == variable.name && !declares(code, node->variable.get());
    });
}

} // namespace

void addLine(std::string& lines, const std::string& line)
{
    lines += (lines.empty() || line.empty() ? "" : "\n") + line;
}

ItemLoops::ItemLoops(Draft& draft, Realisation& real, const ThreadPlacement& placement, const Uniformity& uniformity,
                     PrintNode printNode, Liveness liveness)
    : m_draft(draft)
    , m_real(real)
    , m_placement(placement)
    , m_uniformity(uniformity)
    , m_printNode(std::move(printNode))
    , m_liveness(std::move(liveness))
    , m_unit(indentUnitOf(*draft.kernel))
{
}

Refusable<std::string> ItemLoops::twice(const std::set<const Variable*>& escaped,
                                        const std::function<std::string()>& spellAll)
{
    spellAll();
    for (const auto& [variable, scopes] : m_scopesOf) {
        if (m_declaredInList.contains(variable) && (scopes.size() > 1 || escaped.contains(variable)))
            m_hoisted.insert(variable);
    }
    if (m_stagedCount < m_draft.staging.loops.size())
        refuse({m_draft.kernel->nameRange, "not every thread of a block runs the staged loop alike"});
    m_isCounting = false;
    std::string text = spellAll();
    if (m_refusal)
        return *m_refusal;
    return text;
}

std::string ItemLoops::print(const NodePtr& node, const Statements& uses)
{
    if (m_isCounting) {
        noteUses(uses);
        return {};
    }
    const std::optional<std::string> text = m_printNode(node);
    if (!text)
        refuse(unprintable(node->range));
    return text.value_or("");
}

std::string ItemLoops::spell(const Statements& statements, bool skipsDead)
{
    const bool outer = std::exchange(m_skipsDead, skipsDead);
    std::string text = spellList(statements);
    m_skipsDead = outer;
    return text;
}

ItemLoops::Statements ItemLoops::partsOf(const NodePtr& body)
{
    const Refusable<Statements> statements = statementsOf(body);
    if (!statements)
        refuse(statements.error());
    return statements ? *statements : Statements();
}

std::string ItemLoops::spellStaged(const NodePtr& statement)
{
    const auto body = [&](const Statements& statements, bool mayRunDeadItems) {
        Statements parts;
        for (const NodePtr& each : statements)
            std::ranges::copy(partsOf(each), std::back_inserter(parts));
        return spell(parts, !mayRunDeadItems && m_placement.itemCount);
    };
    const JamCalls calls{[&](const NodePtr& node) { return print(node); },
                         [&](const Statements& statements) { return forLiveItems(statements); }, body,
                         m_liveness.hasLiveItem};
    m_stagedCount += m_isCounting ? 1 : 0;
    return spellStagedLoop(m_draft, m_real, m_placement, unwrapped(statement),
                           statement->is(Kind::Pragma) ? statement->text : "", calls);
}

std::string ItemLoops::spellList(const Statements& statements)
{
    std::string text;
    Statements alone;
    Statements comments;
    const auto flushItems = [&] { addLine(text, alone.empty() ? "" : forLiveItems(std::exchange(alone, {}))); };
    const auto flush = [&] {
        flushItems();
        for (const NodePtr& comment : std::exchange(comments, {}))
            addLine(text, comment->text);
    };
    const auto isStaged = [&](const NodePtr& node) { return m_draft.staging.loops.contains(node->id); };
    const bool isPlain = !m_placement.itemCount && !m_skipsDead;
    for (const NodePtr& statement : statements) {
        const bool hasSharedControl = !isPlain && m_uniformity.hasSharedControl(statement);
        // With one item there is nothing to put side by side, so only the way to a staged loop is taken apart.
        const bool isTakenApart = hasSharedControl && (m_placement.itemCount || findNode(statement, isStaged));
        if (statement->is(Kind::Verbatim)) {
            comments.push_back(statement);
        } else if (isStaged(unwrapped(statement))
                   && (hasSharedControl || m_draft.staging.unevenLoops.contains(unwrapped(statement)->id))) {
            flush();
            addLine(text, spellStaged(statement));
        } else if (isTakenApart || (hasSharedControl && changesSharedValue(statement))) {
            flush();
            addLine(text, print(withJammedParts(statement)));
        } else if (!isPlain && m_uniformity.isShared(statement)) {
            flush();
            addLine(text, print(statement));
        } else {
            if (m_draft.loadsFirst && mayWriteMemory(statement) && std::ranges::none_of(alone, mayWriteMemory))
                flushItems();
            std::ranges::move(std::exchange(comments, {}), std::back_inserter(alone));
            alone.push_back(statement);
        }
    }
    flush();
    return text;
}

bool ItemLoops::changesSharedValue(const NodePtr& statement) const
{
    return findNode(statement,
                    [&](const NodePtr& node) {
                        const Variable* assigned = assignedVariable(*node);
                        const auto declaresIt = [&](const NodePtr& other) {
                            return other->is(Kind::Declare) && other->variable.get() == assigned;
                        };
                        return assigned && !m_uniformity.varies(*assigned) && !findNode(statement, declaresIt);
                    })
        != nullptr;
}

NodePtr ItemLoops::jammedBody(const NodePtr& body)
{
    const bool isBlock = body->is(Kind::Block) && m_uniformity.hasSharedControl(body);
    const std::string lines = spellList(isBlock || body->is(Kind::Sequence) ? partsOf(body) : Statements{body});
    return body->is(Kind::Block) ? build::verbatim(braced(lines, m_unit)) : build::sequence({build::verbatim(lines)});
}

NodePtr ItemLoops::withJammedParts(const NodePtr& statement)
{
    if (statement->is(Kind::Block) || statement->is(Kind::Sequence))
        return jammedBody(statement);
    Statements children = statement->children;
    for (NodePtr& child : children) {
        const bool isPart = statement->isLoop() ? child == loopBody(*statement) : child && child != statement->child(0);
        if (statement->is(Kind::Pragma))
            child = withJammedParts(child);
        else if (isPart)
            child = jammedBody(child);
    }
    return withChildren(statement, std::move(children));
}

void ItemLoops::noteUses(const Statements& statements)
{
    ++m_scopeCount;
    for (const NodePtr& statement : statements) {
        forEachNode(statement, [&](const NodePtr& node) {
            if (node->variable)
                m_scopesOf[node->variable.get()].insert(m_scopeCount);
        });
    }
}

void ItemLoops::noteScope(const Statements& statements)
{
    noteUses(statements);
    for (const NodePtr& statement : statements) {
        if (const NodePtr barrier = findBarrier(statement))
            refuse({barrier->range, "merged threads may not all reach this barrier together"});
        if (declaresType(unwrapped(statement)))
            refuse({statement->range, "this declaration would no longer reach the code after it"});
        if (!unwrapped(statement)->is(Kind::Declarations))
            continue;
        for (const NodePtr& declaration : unwrapped(statement)->children) {
            if (declaration->variable
                && (declaration->variable->storage != Variable::Storage::Local
                    || (m_placement.itemCount && !m_uniformity.varies(*declaration->variable))))
                refuse({declaration->range, "one declaration mixes what threads share with what they do not"});
            m_declaredInList.insert(declaration->variable.get());
        }
    }
}

/// Declares the statement's variable before the loop, if it must be, and gives what is left to do for an item.
NodePtr ItemLoops::hoistDeclaration(const NodePtr& statement, const Statements& scope, std::string& declarations)
{
    const NodePtr declaration = findNode(statement, [&](const NodePtr& node) {
        return node->is(Kind::Declare) && m_hoisted.contains(node->variable.get());
    });
    if (!declaration)
        return statement;
    const std::optional<Declarator> declarator = declaratorOf(statement);
    const Variable& variable = *declaration->variable;
    if (const NodePtr hidden = findNamesake(scope, variable))
        refuse({hidden->range, fmt::format("the later declaration of '{}' would hide this one", variable.name)});
    if (!declarator || (m_placement.itemCount && mayTakeSizeOf(m_draft.kernel->body, variable, *m_draft.program))) {
        refuse({variable.declaration, fmt::format("'{}' cannot be declared once for each item", variable.name)});
        return nullptr;
    }
    addLine(declarations,
            fmt::format("{}{}{}{}{}{};", declarator->before, declarator->before.ends_with('*') ? "" : " ",
                        variable.name, m_placement.itemCount ? "[" + m_placement.itemCount->name + "]" : "",
                        declarator->after, m_draft.staging.loops.empty() ? "" : " = {}"));
    const NodePtr& value = declaration->child(0);
    const bool isDefaultBuilt = value && value->range && value->range == variable.nameRange;
    return value && !isDefaultBuilt ? build::statement(build::assign(build::use(declaration->variable), value))
                                    : nullptr;
}

std::string ItemLoops::inScope(const std::string& head, const Statements& statements, const std::string& opening)
{
    if (m_isCounting) {
        noteScope(statements);
        return {};
    }
    std::string text;
    std::string lines;
    for (const NodePtr& statement : statements) {
        const NodePtr forItem = replaceTopDown(hoistDeclaration(statement, statements, text), [&](const NodePtr& node) {
            const bool isArray =
                m_placement.itemCount && node->is(Kind::Variable) && m_hoisted.contains(node->variable.get());
            return isArray ? build::index(build::use(node->variable), build::use(m_placement.item), node->type)
                           : nullptr;
        });
        addLine(lines, forItem ? print(forItem) : "");
    }
    if (!lines.empty())
        addLine(text, head + " " + braced(opening + lines, m_unit));
    return text;
}

std::string ItemLoops::itemLoopHead() const
{
    return fmt::format("#pragma unroll\nfor (int {0} = 0; {0} < {1}; {0}++)", m_placement.item->name,
                       m_placement.itemCount->name);
}

std::string ItemLoops::forEachItem(const Statements& statements)
{
    return inScope(itemLoopHead(), statements);
}

std::string ItemLoops::forLiveItems(const Statements& statements)
{
    const bool skips = m_skipsDead && !m_liveness.isLive.empty();
    if (m_placement.itemCount) {
        const std::string unlessAll = m_liveness.allLive.empty() ? "" : "!" + m_liveness.allLive + " && ";
        return inScope(
            itemLoopHead(), statements,
            skips ? fmt::format("if ({}!{}[{}]) continue;\n", unlessAll, m_liveness.isLive, m_placement.item->name)
                  : "");
    }
    if (skips)
        return inScope(fmt::format("if ({})", m_liveness.isLive), statements);
    std::string text;
    for (const NodePtr& statement : statements)
        addLine(text, print(statement, {statement}));
    return text;
}

} // namespace heddle
