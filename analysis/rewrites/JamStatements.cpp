#include "JamStatements.h"

#include "Uniformity.h"
#include "analysis/ir/Build.h"
#include "analysis/ir/Scalar.h"

#include <algorithm>

namespace heddle {

namespace {

using Kind = Node::Kind;

std::string_view textBetween(const SourceFile* file, int begin, int end)
{
    return SourceRange{file, begin, end}.text();
}

bool isPlainText(std::string_view text)
{
    return text.find_first_of("()/#&=\n") == std::string_view::npos;
}

/// The type of one declarator among several: the first one's without its stars, and then its own.
std::optional<std::string> typeOf(const Node& declarations, size_t index)
{
    const Variable& first = *declarations.child(0)->variable;
    const Variable& own = *declarations.child(index)->variable;
    if (!declarations.hasText || !first.nameRange || !own.nameRange || own.type->kind == Type::Kind::Array)
        return std::nullopt;
    const SourceFile* file = declarations.range.file;
    const std::string_view head = textBetween(file, declarations.range.begin, first.nameRange.begin);
    std::string_view stars =
        index == 0 ? head : textBetween(file, declarations.child(index - 1)->range.end, own.nameRange.begin);
    stars.remove_prefix(std::min(stars.find_first_of("*&("), stars.size()));
    const std::string type = std::string(trimmed(head.substr(0, head.find_first_of("*&("))))
        + (stars.empty() ? "" : " ") + std::string(trimmed(stars));
    const char next = file->text()[skipTrivia(file->text(), own.nameRange.end)];
    return isPlainText(type) && (next == '=' || next == ',' || next == ';') ? std::optional(type) : std::nullopt;
}

void append(const NodePtr& statement, std::vector<NodePtr>& statements)
{
    if (statement->is(Kind::Sequence)) {
        for (const NodePtr& part : statement->children)
            append(part, statements);
        return;
    }
    std::vector<NodePtr> separate;
    const bool hasSeveral = statement->is(Kind::Declarations) && statement->children.size() > 1;
    for (size_t index = 0; hasSeveral && index < statement->children.size(); ++index) {
        const NodePtr& declaration = statement->child(index);
        // An added dimension is printed only in the declaration as it was written.
        const bool isPlain = declaration->variable && declaration->identity.empty();
        if (const std::optional<std::string> type = isPlain ? typeOf(*statement, index) : std::nullopt)
            separate.push_back(build::declare(*type, declaration->variable, declaration->child(0)));
    }
    if (!hasSeveral || separate.size() != statement->children.size())
        separate = {statement};
    statements.insert(statements.end(), separate.begin(), separate.end());
}

std::set<std::string> namesIn(const std::vector<NodePtr>& statements)
{
    std::set<std::string> names;
    for (const NodePtr& statement : statements) {
        forEachNode(statement, [&](const NodePtr& node) {
            if (node->variable || node->is(Kind::Constant))
                names.insert(node->variable ? node->variable->name : node->text);
        });
    }
    return names;
}

/// Turns a last `if (c) { ... }` into `if (!(c)) return; ...`, as often as that goes.
Refusable<std::vector<NodePtr>> withGuardsAsReturns(std::vector<NodePtr> statements)
{
    for (;;) {
        const auto last = std::find_if(statements.rbegin(), statements.rend(), [](const NodePtr& statement) {
            return !statement->is(Kind::Verbatim) && !statement->is(Kind::Empty);
        });
        if (last != statements.rend() && (*last)->is(Kind::Return) && !(*last)->child(0)) {
            statements.erase(std::prev(last.base()));
            continue;
        }
        if (last == statements.rend() || !(*last)->is(Kind::If) || (*last)->child(2))
            return statements;
        const NodePtr& guard = *last;
        const Refusable<std::vector<NodePtr>> inner = statementsOf(guard->child(1));
        if (!inner)
            return inner.error();

        // The branch's names move out into the enclosing scope.
        const auto place = std::prev(last.base());
        std::vector<NodePtr> before(statements.begin(), place);
        before.push_back(guard->child(0));
        const std::set<std::string> taken = namesIn(before);
        const auto clashes = [&](const NodePtr& statement) {
            return unwrapped(statement)->is(Kind::Declarations) && findNode(statement, [&](const NodePtr& node) {
                       return node->is(Kind::Declare) && taken.contains(node->variable->name);
                   });
        };
        const auto doesNothing = [](const NodePtr& statement) {
            return statement->is(Kind::Return) || statement->is(Kind::Empty) || statement->is(Kind::Verbatim);
        };
        if (std::ranges::any_of(*inner, clashes) || std::ranges::all_of(*inner, doesNothing))
            return statements;
        *place = build::ifThen(build::unary("!", guard->child(0), types::boolean()), build::returnNothing());
        statements.insert(place + 1, inner->begin(), inner->end());
    }
}

} // namespace

Refusable<std::vector<NodePtr>> statementsOf(const NodePtr& body)
{
    std::vector<NodePtr> statements;
    if (!body->is(Kind::Block)) {
        append(body, statements);
        return statements;
    }
    const Node& written = body->source ? *body->source : *body;
    const bool hasGaps = written.hasText && written.children.size() == body->children.size();
    int done = written.range.begin + 1;
    for (size_t index = 0; index <= body->children.size(); ++index) {
        const bool isLast = index == body->children.size();
        const int next = !hasGaps ? 0 : isLast ? written.range.end - 1 : written.child(index)->range.begin;
        const SourceRange gap = hasGaps ? SourceRange{written.range.file, done, next} : SourceRange{};
        if (skipTrivia(gap.text(), 0) < int(gap.text().size()))
            return Refusal{gap, "a directive or an empty macro stands between statements that would move"};
        for (const std::string_view line : split(trimmed(gap.text()), '\n')) {
            if (!trimmed(line).empty())
                statements.push_back(build::verbatim(std::string(trimmed(line))));
        }
        if (isLast)
            break;
        append(body->child(index), statements);
        done = hasGaps ? written.child(index)->range.end : 0;
    }
    return statements;
}

Refusable<std::vector<NodePtr>> topStatementsOf(const NodePtr& body)
{
    Refusable<std::vector<NodePtr>> statements = statementsOf(body);
    return statements && !findBarrier(body) ? withGuardsAsReturns(std::move(*statements)) : statements;
}

size_t entryLengthOf(const std::vector<NodePtr>& statements)
{
    const auto mayReturn = [](const NodePtr& statement) {
        return findNode(statement, [](const NodePtr& node) { return node->is(Kind::Return); });
    };
    return std::find_if(statements.rbegin(), statements.rend(), mayReturn).base() - statements.begin();
}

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

std::optional<Declarator> declaratorOf(const NodePtr& declarations)
{
    if (!declarations->is(Kind::Declarations) || declarations->children.size() != 1
        || !declarations->child(0)->variable)
        return std::nullopt;
    const Node& declaration = *declarations->child(0);
    const Variable& variable = *declaration.variable;
    Declarator declarator{declaration.text};
    if (declarations->id != 0) {
        const std::string_view rest =
            textBetween(declarations->range.file, variable.nameRange.end, declarations->range.end);
        if (!declarations->hasText || !variable.nameRange)
            return std::nullopt;
        declarator = {std::string(trimmed(
                          textBetween(declarations->range.file, declarations->range.begin, variable.nameRange.begin))),
                      std::string(trimmed(rest.substr(0, rest.find_first_of("=;"))))};
    }
    const bool isArray = variable.type->kind == Type::Kind::Array;
    const std::vector<std::string_view> words = wordsIn(declarator.before);
    if (!isPlainText(declarator.before) || std::ranges::contains(words, "auto")
        || (isArray ? declaration.child(0) && declaration.child(0)->range != variable.nameRange
                    : !declarator.after.empty()))
        return std::nullopt;
    // Only a `const` after the last star is the variable's own.
    const size_t own = declarator.before.rfind('*') + 1;
    std::string qualified = " " + declarator.before.substr(own) + " ";
    for (const char* word : {" const ", " constexpr "})
        qualified = replacedAll(qualified, word, " ");
    declarator.before = declarator.before.substr(0, own) + std::string(trimmed(qualified));
    return declarator;
}

} // namespace heddle
