#include "CountedLoop.h"

#include "analysis/ir/Build.h"

namespace heddle {

namespace {

using Kind = Node::Kind;

NodePtr startOf(const NodePtr& opening, const Variable& counter)
{
    if (!opening)
        return nullptr;
    const Node& only = opening->is(Kind::Declarations) && opening->children.size() == 1 ? *opening->child(0) : *opening;
    const bool setsCounter = only.is(Kind::Declare) ? only.variable.get() == &counter
                                                    : only.is(Kind::Assign, "=") && assignedVariable(only) == &counter;
    const auto isUnrepeatable = [&](const NodePtr& node) {
        return node->variable.get() == &counter || node->is(Kind::Call) || node->is(Kind::Assign)
            || assignedVariable(*node) || node->is(Kind::Postfix) || node->is(Kind::Opaque);
    };
    NodePtr value = setsCounter ? only.children.back() : nullptr;
    if (!value || findNode(value, isUnrepeatable))
        return nullptr;
    if (!value->is(Kind::Cast, ""))
        return value;
    return counter.declaration.text().starts_with(counter.type->spelling + " ")
        ? build::cast(counter.type, value->child(0))
        : nullptr;
}

/// A named constant may change its sign in another build.
int64_t strideOf(const Node& step)
{
    if (!step.is(Kind::Assign))
        return 1;
    const NodePtr& amount = step.child(1)->is(Kind::Cast, "") ? step.child(1)->child(0) : step.child(1);
    return (step.text == "+=" || step.text == "-=") && amount->is(Kind::Literal) && amount->type->isIntegral()
        ? amount->integer
        : 0;
}

} // namespace

std::optional<CountedLoop> countedLoopOf(const Node& loop)
{
    if (!loop.is(Kind::For) || !loop.child(1) || !loop.child(2))
        return std::nullopt;
    const Node& test = *unwrapped(loop.child(1));
    const Node& step = *unwrapped(loop.child(2));
    const bool rises = step.text.starts_with('+');
    const Variable* counter = assignedVariable(step);
    if (!counter || strideOf(step) < 1 || counter->type->kind != Type::Kind::Integer || counter->type->bytes < 4
        || !test.is(Kind::Binary) || (test.text != (rises ? "<" : ">") && test.text != (rises ? "<=" : ">="))
        || uncast(test.child(0))->variable.get() != counter || !test.child(1)->type->isIntegral())
        return std::nullopt;
    return CountedLoop{uncast(test.child(0)), startOf(loop.child(0), *counter), test.child(1),
                       rises ? strideOf(step) : -strideOf(step), test.text.size() == 2};
}

} // namespace heddle
