#include "Printer.h"

#include "Program.h"

#include <algorithm>
#include <fmt/format.h>
#include <map>
#include <utility>

namespace heddle {

namespace {

using Kind = Node::Kind;

constexpr int assignmentPrecedence = 2;
constexpr int prefixPrecedence = 14;
constexpr int postfixPrecedence = 15;

int precedenceOf(const Node& node)
{
    static const std::map<std::string, int> binary{
        {",", 1}, {"||", 3}, {"&&", 4},  {"|", 5},   {"^", 6},  {"&", 7},  {"==", 8}, {"!=", 8}, {"<", 9}, {"<=", 9},
        {">", 9}, {">=", 9}, {"<<", 11}, {">>", 11}, {"+", 12}, {"-", 12}, {"*", 13}, {"/", 13}, {"%", 13}};
    switch (node.kind) {
    case Kind::Binary:
        return binary.contains(node.text) ? binary.at(node.text) : 1;
    case Kind::Assign:
    case Kind::Conditional:
        return assignmentPrecedence;
    case Kind::Unary:
        return prefixPrecedence;
    case Kind::Cast:
        return node.text.empty() ? precedenceOf(*node.child(0)) : prefixPrecedence;
    case Kind::Macro:
        return precedenceOf(*node.child(0));
    case Kind::Call:
        return node.text.starts_with("operator") ? assignmentPrecedence : postfixPrecedence;
    default:
        return postfixPrecedence;
    }
}

int precedenceNeeded(const Node& parent, size_t index)
{
    switch (parent.kind) {
    case Kind::Binary:
        return precedenceOf(parent) + int(index);
    case Kind::Assign:
        return index == 0 ? prefixPrecedence : assignmentPrecedence;
    case Kind::Conditional:
        return assignmentPrecedence + (index == 0 ? 1 : 0);
    case Kind::Unary: // Parentheses also keep two signs from reading as one operator.
    case Kind::Postfix:
    case Kind::Member:
        return postfixPrecedence;
    case Kind::Cast:
        return parent.text.empty() ? 0 : prefixPrecedence;
    case Kind::Index:
        return index == 0 ? postfixPrecedence : 0;
    case Kind::Call:
        if (parent.text.starts_with("operator") || (index == 0 && parent.callee && parent.callee->isMethod))
            return postfixPrecedence;
        return assignmentPrecedence;
    case Kind::Aggregate:
    case Kind::Declare:
    case Kind::Launch:
        return assignmentPrecedence;
    default:
        return 0;
    }
}

bool startsLine(const SourceRange& range)
{
    return range.begin == range.file->lineStart(range.begin) + int(range.file->indentationAt(range.begin).size());
}

/// What enlarges the arrays that `node` declares.
std::vector<TextEdit> paddingEdits(const Node& node)
{
    std::vector<TextEdit> edits;
    if (node.is(Kind::Declarations)) {
        for (const NodePtr& child : node.children)
            std::ranges::copy(paddingEdits(*child), std::back_inserter(edits));
    }
    if (node.is(Kind::Declare) && !node.identity.empty())
        edits.push_back({node.variable->nameRange.end, node.variable->nameRange.end, "[" + node.identity + "]"});
    if (node.is(Kind::Declare) && node.integer > 0) {
        const SourceRange row = writtenDimensions(*node.variable).back();
        const bool bindsLoosely = row.text().find_first_of("<>&|^?=") != std::string_view::npos;
        const std::string length = bindsLoosely ? fmt::format("({})", row.text()) : std::string(row.text());
        edits.push_back({row.begin, row.end, fmt::format("{} + {}", length, node.integer)});
    }
    return edits;
}

class Printer {
public:
    Printer(std::string_view indentUnit, bool keepsNames)
        : m_indentUnit(indentUnit)
        , m_keepsNames(keepsNames)
        , m_expandsMacros(!keepsNames)
    {
    }

    std::optional<std::string> checked(std::string text) const
    {
        return m_failed ? std::nullopt : std::optional(std::move(text));
    }

    std::string text(const NodePtr& node)
    {
        if (!node)
            return {};
        if (const std::vector<TextEdit> pads = paddingEdits(*node); !pads.empty())
            return fromColumnOne(applyEdits(node->range.text(), pads, node->range.begin), node->range);
        if (node->hasText && !node->source)
            return fromColumnOne(node->range.text(), node->range);
        if (node->hasText) {
            std::vector<TextEdit> edits;
            if (node->is(Kind::Macro) ? editArguments(*node, edits) : editChildren(*node, edits))
                return fromColumnOne(applyEdits(node->range.text(), edits, node->range.begin), node->range);
        }
        return fromParts(*node);
    }

    std::string fromParts(const Node& node)
    {
        // Outside a permitted expansion, these have lost the name of the macro that they came from.
        const bool isLeafOfMacro = node.id != 0 && node.children.empty() && !node.hasText;
        if (isLeafOfMacro && !m_expandsMacros)
            return fail();
        return node.isStatement() ? statement(node) : expression(node);
    }

private:
    std::string fail()
    {
        m_failed = true;
        return "...";
    }

    static std::string fromColumnOne(std::string_view text, const SourceRange& range)
    {
        return dedented(text, range.file->indentationAt(range.begin));
    }

    std::string operand(const Node& parent, size_t index)
    {
        const NodePtr& child = parent.child(index);
        const bool bindsLoosely = child && precedenceOf(*child) < precedenceNeeded(parent, index);
        return bindsLoosely ? "(" + text(child) + ")" : text(child);
    }

    std::string list(const Node& node, size_t first)
    {
        std::string result;
        for (size_t index = first; index < node.children.size(); ++index)
            result += (index > first ? ", " : "") + operand(node, index);
        return result;
    }

    std::string braced(const std::string& statements) const { return heddle::braced(statements, m_indentUnit); }

    /// Replaces the text of each changed child, and leaves the rest as it was written.
    bool editChildren(const Node& node, std::vector<TextEdit>& edits)
    {
        const std::vector<NodePtr>& written = node.source->children;
        if (written.size() != node.children.size())
            return false;
        for (size_t index = 0; index < written.size(); ++index) {
            if (written[index] == node.child(index))
                continue;
            if (!written[index] || !written[index]->hasText || !node.child(index))
                return false;
            edits.push_back(node.child(index)->isStatement() ? editStatement(node, index) : editOperand(node, index));
        }
        return true;
    }

    static TextEdit replacing(const SourceRange& range, const std::string& text)
    {
        return {range.begin, range.end, indented(text, range.file->indentationAt(range.begin))};
    }

    TextEdit editOperand(const Node& parent, size_t index)
    {
        const NodePtr& written = parent.source->child(index);
        const bool fits = precedenceOf(*parent.child(index)) >= precedenceOf(*written);
        return replacing(written->range, fits ? text(parent.child(index)) : operand(parent, index));
    }

    TextEdit editStatement(const Node& parent, size_t index)
    {
        const SourceRange& range = parent.source->child(index)->range;
        const NodePtr& child = parent.child(index);
        if (child->is(Kind::Sequence) && !parent.is(Kind::Block)) {
            // The brace goes to the end of the line before, unless a comment stands there.
            const std::string_view before = std::string_view(range.file->text()).substr(0, range.begin);
            const int previous = int(before.find_last_not_of(" \t\r\n"));
            if (trimmed(before.substr(range.file->lineStart(previous))).contains("//"))
                return replacing(range, braced(text(child)));
            return {previous + 1, range.end, " " + indented(braced(text(child)), range.file->indentationAt(previous))};
        }
        const std::string replacement = text(child);
        // A directive often stands further left than its loop.
        if (const NodePtr& written = parent.source->child(index);
            written->is(Kind::Pragma) && !replacement.starts_with('#') && startsLine(range)) {
            const std::string indentation(range.file->indentationAt(unwrapped(written)->range.begin));
            return {range.file->lineStart(range.begin), range.end, indentation + indented(replacement, indentation)};
        }
        if (replacement.starts_with('#') && !startsLine(range))
            return replacing(range, indented("\n" + replacement, m_indentUnit));
        return replacing(range, replacement);
    }

    /// Changes a macro's arguments. That works if every use of an argument changed in the same way.
    bool editArguments(const Node& macro, std::vector<TextEdit>& edits)
    {
        std::vector<TextEdit> uses;
        if (!collectArgumentUses(macro.source->child(0), macro.child(0), uses))
            return false;
        for (const TextEdit& use : uses) {
            const SourceRange range{macro.range.file, use.begin, use.end};
            if (use.text == range.text() || std::ranges::contains(edits, use))
                continue;
            for (const TextEdit& other : uses) {
                if (other != use && range.overlaps({range.file, other.begin, other.end}))
                    return false;
            }
            edits.push_back(use);
        }
        return true;
    }

    bool collectArgumentUses(const NodePtr& written, const NodePtr& now, std::vector<TextEdit>& uses)
    {
        if (!written || !now)
            return written == now;
        if (written->hasText) {
            const bool fits = precedenceOf(*now) >= precedenceOf(*written);
            uses.push_back(replacing(written->range, fits ? text(now) : "(" + text(now) + ")"));
            return true;
        }
        if (now != written && now->source != written)
            return false;
        for (size_t index = 0; index < written->children.size(); ++index) {
            if (!collectArgumentUses(written->child(index), now->child(index), uses))
                return false;
        }
        return true;
    }

    std::string expansion(const Node& macro)
    {
        const bool outer = std::exchange(m_expandsMacros, m_expandsMacros || macro.integer != 0);
        std::string result = text(macro.child(0));
        m_expandsMacros = outer;
        return result;
    }

    std::string call(const Node& node)
    {
        if (node.callee && node.callee->isMethod && !node.callee->isConstructor && !node.children.empty()) {
            const char* access = node.child(0)->type->isPointer() ? "->" : ".";
            return fmt::format("{}{}{}({})", operand(node, 0), access, node.text, list(node, 1));
        }
        if (node.id == 0)
            return fmt::format("{}({})", node.text, list(node, 0));
        const bool isNamedPlainly = node.callee && !node.callee->isTemplate && !node.text.starts_with("operator");
        return fmt::format("{}({})", isNamedPlainly ? node.callee->qualifiedName() : fail(), list(node, 0));
    }

    std::string expression(const Node& node)
    {
        switch (node.kind) {
        case Kind::Literal:
        case Kind::Constant:
            return node.text.empty() ? fail() : node.text;
        case Kind::Variable:
            return node.variable->name;
        case Kind::Builtin:
            return node.integer < 0 ? node.text : node.text + '.' + "xyz"[node.integer];
        case Kind::This:
            return "this";
        case Kind::Unary:
            return node.text + operand(node, 0);
        case Kind::Postfix:
            return operand(node, 0) + node.text;
        case Kind::Binary:
        case Kind::Assign:
            return fmt::format("{} {} {}", operand(node, 0), node.text, operand(node, 1));
        case Kind::Conditional:
            return fmt::format("{} ? {} : {}", operand(node, 0), operand(node, 1), operand(node, 2));
        case Kind::Cast:
            if (node.text.empty())
                return text(node.child(0));
            // A cast that the user wrote may name a typedef, which the IR has resolved.
            return fmt::format("({}){}", node.id == 0 || !m_keepsNames ? node.text : fail(), operand(node, 0));
        case Kind::Paren:
            return "(" + text(node.child(0)) + ")";
        case Kind::Index:
            return fmt::format("{}[{}]", operand(node, 0), operand(node, 1));
        case Kind::Member:
            return operand(node, 0) + (node.child(0)->type->isPointer() ? "->" : ".") + node.text;
        case Kind::Call:
            return call(node);
        case Kind::Aggregate:
            if (node.id != 0)
                return fail();
            return node.text.empty() ? "{" + list(node, 0) + "}" : node.text + "(" + list(node, 0) + ")";
        case Kind::Macro:
            return expansion(node);
        default:
            return fail();
        }
    }

    std::string lines(const Node& node)
    {
        std::string result;
        for (const NodePtr& child : node.children)
            result += (result.empty() ? "" : "\n") + text(child);
        return result;
    }

    std::string branch(const NodePtr& body)
    {
        if (body->is(Kind::Sequence))
            return " " + braced(text(body));
        return body->is(Kind::Block) || body->is(Kind::Return) || body->is(Kind::Continue) || body->is(Kind::Verbatim)
            ? " " + text(body)
            : indented("\n" + text(body), m_indentUnit);
    }

    std::string statement(const Node& node)
    {
        if (node.id != 0 && !node.is(Kind::Expression))
            return fail();
        switch (node.kind) {
        case Kind::Block:
            return braced(lines(node));
        case Kind::Sequence:
        case Kind::Declarations:
            return lines(node);
        case Kind::Expression:
            return text(node.child(0)) + ";";
        case Kind::Declare:
            if (!node.child(0))
                return fmt::format("{} {};", node.text, node.variable->name);
            if (node.child(0)->is(Kind::Aggregate) && node.child(0)->id == 0)
                return fmt::format("{} {}({});", node.text, node.variable->name, list(*node.child(0), 0));
            return fmt::format("{} {} = {};", node.text, node.variable->name, operand(node, 0));
        case Kind::If:
            return fmt::format("if ({}){}", text(node.child(0)), branch(node.child(1)))
                + (node.child(2) ? " else" + branch(node.child(2)) : "");
        case Kind::Pragma:
            return node.text + "\n" + text(node.child(0));
        case Kind::Return:
            return "return;";
        case Kind::Continue:
            return "continue;";
        case Kind::Verbatim:
            return node.text;
        default:
            return fail();
        }
    }

    std::string_view m_indentUnit;
    bool m_keepsNames;
    bool m_expandsMacros;
    bool m_failed = false;
};

} // namespace

std::optional<std::string> print(const NodePtr& node, std::string_view indentUnit)
{
    Printer printer(indentUnit, true);
    std::string text = printer.text(node);
    return printer.checked(std::move(text));
}

std::optional<std::string> printExpanding(const NodePtr& node)
{
    Printer printer("    ", false);
    std::string text = printer.text(node);
    return printer.checked(std::move(text));
}

std::optional<std::string> printFromParts(const Node& expression)
{
    Printer printer("", false);
    std::string text = printer.fromParts(expression);
    return printer.checked(std::move(text));
}

std::string describe(const NodePtr& node)
{
    return Printer("    ", false).text(node);
}

} // namespace heddle
