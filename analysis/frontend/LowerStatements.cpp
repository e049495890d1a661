#include "Lowering.h"

#include <algorithm>

#include <fmt/format.h>

namespace heddle {

namespace {

using Kind = Node::Kind;

/// The offsets of the two semicolons and the closing parenthesis of a `for` header.
std::vector<int> clauseEnds(const SourceRange& loop)
{
    std::vector<int> ends;
    const std::string& text = loop.file->text();
    int depth = 0;
    for (int at = loop.begin; ends.size() < 3 && (at = skipTrivia(text, at)) < loop.end; ++at) {
        depth += (text[at] == '(' ? 1 : 0) - (text[at] == ')' ? 1 : 0);
        if ((text[at] == ';' && depth == 1) || (text[at] == ')' && depth == 0))
            ends.push_back(at);
    }
    return ends;
}

} // namespace

NodePtr Lowering::finishStatement(Node node, CXCursor cursor)
{
    // Clang's ranges stop before a closing semicolon. Ours hold the whole statement.
    node.range = m_sources.widened(m_sources.rangeOf(cursor));
    const bool endsWithSemicolon = node.is(Kind::Expression) || node.is(Kind::Return) || node.is(Kind::Break)
        || node.is(Kind::Continue) || node.is(Kind::DoWhile);
    if (node.range && endsWithSemicolon) {
        const int next = skipTrivia(node.range.file->text(), node.range.end);
        if (node.range.file->text()[next] == ';')
            node.range.end = next + 1;
    }
    for (const NodePtr& child : node.children) {
        if (child && child->range.file == node.range.file)
            node.range.end = std::max(node.range.end, child->range.end);
    }
    return finish(std::move(node), cursor);
}

NodePtr Lowering::nested(CXCursor cursor, NodePtr (Lowering::*lower)(CXCursor))
{
    constexpr int maxDepth = 2000;
    if (m_depth == maxDepth && m_program.errors.empty()) {
        m_program.errors.push_back({m_sources.pointAt(clang_getCursorLocation(cursor)),
                                    fmt::format("the code nests deeper than the limit of {} levels", maxDepth)});
    }
    if (m_depth == maxDepth)
        return std::make_shared<const Node>(Node{.kind = Node::Kind::Literal, .type = types::int32()});
    ++m_depth;
    NodePtr node = (this->*lower)(cursor);
    --m_depth;
    return node;
}

NodePtr Lowering::lowerStatement(CXCursor cursor)
{
    if (clang_isExpression(cursor.kind))
        return finishStatement({.kind = Kind::Expression, .children = {expression(cursor)}}, cursor);

    const std::vector<CXCursor> parts = operandsOf(cursor);
    Node node;
    switch (cursor.kind) {
    case CXCursor_CompoundStmt:
        node.kind = Kind::Block;
        for (const CXCursor part : parts)
            node.children.push_back(statement(part));
        break;
    case CXCursor_DeclStmt:
        node.kind = Kind::Declarations;
        for (const CXCursor part : childrenOf(cursor)) {
            if (part.kind == CXCursor_VarDecl)
                node.children.push_back(declaration(part));
            else if (part.kind == CXCursor_UnexposedDecl)
                node.children.push_back(opaque(part, "a structured binding"));
        }
        break;
    case CXCursor_IfStmt:
        return branching(cursor, Kind::If, 3);
    case CXCursor_WhileStmt:
        return branching(cursor, Kind::While, 2);
    case CXCursor_SwitchStmt:
        return branching(cursor, Kind::Switch, 2);
    case CXCursor_ForStmt:
        return forLoop(cursor);
    case CXCursor_DoStmt:
        node = {.kind = Kind::DoWhile, .children = {statement(parts.front()), expression(parts.back())}};
        break;
    case CXCursor_CaseStmt:
    case CXCursor_DefaultStmt:
        node = {.kind = Kind::Case,
                .children = {parts.size() > 1 ? expression(parts.front()) : nullptr, statement(parts.back())}};
        break;
    case CXCursor_ReturnStmt:
        node = {.kind = Kind::Return, .children = {parts.empty() ? nullptr : expression(parts.front())}};
        break;
    case CXCursor_BreakStmt:
        node.kind = Kind::Break;
        break;
    case CXCursor_ContinueStmt:
        node.kind = Kind::Continue;
        break;
    case CXCursor_NullStmt:
        break;
    case CXCursor_UnexposedStmt: // a statement with a pragma or an attribute
        if (parts.size() != 1)
            return opaque(cursor, "this statement");
        node = {.kind = Kind::Pragma, .children = {statement(parts.front())}};
        node.text = trimmed(split(m_sources.rangeOf(cursor).text(), '\n').front());
        break;
    case CXCursor_GCCAsmStmt:
        return opaque(cursor, "inline assembly");
    case CXCursor_GotoStmt:
    case CXCursor_LabelStmt:
        return opaque(cursor, "a goto");
    case CXCursor_CXXForRangeStmt:
        return opaque(cursor, "a range-based for loop");
    default:
        return opaque(cursor, "this statement");
    }
    return finishStatement(std::move(node), cursor);
}

NodePtr Lowering::declaration(CXCursor cursor)
{
    const VariablePtr variable = variableFor(cursor);
    const CXCursor initialiser = clang_Cursor_getVarDeclInitializer(cursor);
    NodePtr value = clang_Cursor_isNull(initialiser) ? nullptr : expression(initialiser);
    if (variable->type->runsCodeOnCopy)
        value = finish({.kind = Kind::Opaque, .text = "an object with a destructor", .children = {value}}, cursor);
    return finish({.kind = Kind::Declare, .children = {value}, .variable = variable}, cursor);
}

NodePtr Lowering::branching(CXCursor cursor, Kind kind, size_t parts)
{
    const std::vector<CXCursor> children = childrenOf(cursor);
    if (children.size() < 2 || children.size() > parts || !clang_isExpression(children.front().kind))
        return opaque(cursor, "a declaration in a condition");
    const SourceRange first = m_sources.widened(m_sources.rangeOf(children.front()));
    if (first && first.file->text()[skipTrivia(first.file->text(), first.end)] == ';'
        && !m_sources.invocationAt(first.file, m_sources.rangeOf(cursor).begin))
        return opaque(cursor, "a statement in a condition");

    Node node{.kind = kind, .children = {expression(children.front())}};
    for (size_t index = 1; index < parts; ++index)
        node.children.push_back(index < children.size() ? statement(children[index]) : nullptr);
    return finishStatement(std::move(node), cursor);
}

NodePtr Lowering::forLoop(CXCursor cursor)
{
    const std::vector<CXCursor> children = childrenOf(cursor);
    const SourceRange range = m_sources.rangeOf(cursor);
    // libclang leaves out missing clauses, so only the text tells which ones are there.
    const bool isComplete = children.size() == 4;
    const bool isSpelled = range.text().starts_with("for") && !m_sources.invocationAt(range.file, range.begin);
    const std::vector<int> ends = isSpelled ? clauseEnds(range) : std::vector<int>();
    if (hasChild(cursor, CXCursor_VarDecl) || (!isComplete && ends.size() != 3))
        return opaque(cursor, "this loop's header");

    Node node{.kind = Kind::For, .children = std::vector<NodePtr>(4)};
    for (size_t index = 0; index + 1 < children.size(); ++index) {
        const CXCursor clause = children[index];
        const int begin = m_sources.rangeOf(clause).begin;
        const size_t slot = isComplete ? index : size_t(std::ranges::lower_bound(ends, begin) - ends.begin());
        node.children[slot] = clang_isExpression(clause.kind) ? expression(clause) : statement(clause);
    }
    node.children[3] = statement(children.back());
    return finishStatement(std::move(node), cursor);
}

} // namespace heddle
