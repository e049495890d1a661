#include "LoopHeader.h"

#include "analysis/ir/Build.h"

#include <algorithm>

namespace heddle {

namespace {

using Kind = Node::Kind;

/// Whether the counter's declaration, taken out of its loop, could clash with or hide another name.
bool needsScope(const Draft& draft, const Variable& counter)
{
    const auto isNamesake = [&](const NodePtr& node) {
        return node->variable ? node->variable->name == counter.name && node->variable.get() != &counter
                              : node->text == counter.name;
    };
    return findNode(draft.body, isNamesake)
        || std::ranges::contains(draft.kernel->parameters, counter.name, &Variable::name);
}

NodePtr commentAfterHeader(const Node& loop)
{
    const Node& written = loop.source ? *loop.source : loop;
    const NodePtr& last = written.child(written.children.size() - 2);
    const SourceRange gap{written.range.file, last->range.end, loopBody(written)->range.begin};
    const size_t comment = written.hasText && gap.begin < gap.end ? gap.text().find('/') : std::string_view::npos;
    if (comment == std::string_view::npos)
        return nullptr;
    return build::verbatim(dedented(trimmed(gap.text().substr(comment)), gap.file->indentationAt(gap.begin)));
}

} // namespace

NodePtr setterOf(const Loop& loop)
{
    NodePtr setter = loop.node->child(0);
    if (setter && setter->is(Kind::Declarations) && setter->children.size() == 1)
        setter = setter->child(0);
    const bool sets = setter && loop.counter
        && (setter->is(Kind::Declare) ? setter->variable.get() == loop.counter
                                      : setter->is(Kind::Assign, "=") && assignedVariable(*setter) == loop.counter);
    if (!sets || !setter->children.back())
        return nullptr;
    const auto isOdd = [&](const NodePtr& node) {
        return assignedVariable(*node) || node->variable.get() == loop.counter || node->is(Kind::Aggregate)
            || (node->is(Kind::Call) && node->callee->intrinsic != Intrinsic::Pure
                && node->callee->intrinsic != Intrinsic::ReadOnlyLoad);
    };
    return findNode(setter->children.back(), isOdd) ? nullptr : setter;
}

NodePtr settingOf(const NodePtr& setter, const NodePtr& value)
{
    if (setter->is(Kind::Assign))
        return build::statement(build::assign(setter->child(0), value));
    const Variable& counter = *setter->variable;
    const SourceRange written{counter.declaration.file, counter.declaration.begin, counter.nameRange.begin};
    const bool isSpelled = setter->hasText && counter.nameRange && trimmed(written.text()) != "auto";
    return build::declare(isSpelled ? std::string(trimmed(written.text())) : counter.type->spelling, setter->variable,
                          value);
}

NodePtr oneIterationOf(const Draft& draft, const Loop& loop, const NodePtr& setting, const NodePtr& test)
{
    std::vector<NodePtr> statements{commentAfterHeader(*loop.node), setting, build::ifThen(test, loopBody(*loop.node))};
    std::erase(statements, nullptr);
    const bool declares = setting && setting->is(Kind::Declarations);
    return declares && needsScope(draft, *loop.counter) ? build::block(statements) : build::sequence(statements);
}

NodePtr positionOn(int axis)
{
    const NodePtr blockStart = build::binary("*", build::builtin("blockIdx", axis), build::builtin("blockDim", axis));
    return build::binary("+", blockStart, build::builtin("threadIdx", axis));
}

NodePtr withOpening(const NodePtr& statement, const NodePtr& opening)
{
    if (!statement->is(Kind::Block) || statement->children.empty())
        return build::sequence({opening, statement});
    std::vector<NodePtr> children = statement->children;
    children.front() = build::sequence({opening, children.front()});
    return withChildren(statement, std::move(children));
}

} // namespace heddle
