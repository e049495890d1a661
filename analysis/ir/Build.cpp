#include "Build.h"

#include <set>

namespace heddle::build {

namespace {

using Kind = Node::Kind;

NodePtr make(Node node)
{
    return std::make_shared<const Node>(std::move(node));
}

} // namespace

VariablePtr variable(std::string name, const Type* type, Variable::Storage storage)
{
    return std::make_shared<const Variable>(Variable{.name = std::move(name), .type = type, .storage = storage});
}

NodePtr literal(int64_t value, const Type* type)
{
    return make({.kind = Kind::Literal, .type = type, .text = std::to_string(value), .integer = value});
}

NodePtr constant(std::string spelling, int64_t value, const Type* type)
{
    return make({.kind = Kind::Constant, .type = type, .text = std::move(spelling), .integer = value});
}

NodePtr use(const VariablePtr& variable)
{
    return make({.kind = Kind::Variable, .type = variable->type, .text = variable->name, .variable = variable});
}

NodePtr builtin(std::string name, int axis)
{
    return make({.kind = Kind::Builtin, .type = types::uint32(), .text = std::move(name), .integer = axis});
}

NodePtr member(const NodePtr& object, const Field& field)
{
    return make(
        {.kind = Kind::Member, .type = field.type, .text = field.name, .children = {object}, .integer = field.offset});
}

NodePtr axisOf(const NodePtr& vector, int axis)
{
    return member(vector, types::dim3()->fields[axis]);
}

NodePtr index(const NodePtr& base, const NodePtr& position, const Type* element)
{
    return make({.kind = Kind::Index, .type = element, .children = {base, position}});
}

NodePtr unary(std::string op, const NodePtr& operand, const Type* type)
{
    return make({.kind = Kind::Unary, .type = type, .text = std::move(op), .children = {operand}});
}

NodePtr binary(std::string op, const NodePtr& left, const NodePtr& right)
{
    static const std::set<std::string> tests{"<", "<=", ">", ">=", "==", "!=", "&&", "||"};
    const Type* wider = right->type->bytes > left->type->bytes ? right->type : left->type;
    if (right->type->bytes == left->type->bytes && !right->type->isSigned && !left->type->isFloating())
        wider = right->type;
    const Type* type = tests.contains(op) ? types::boolean() : wider;
    return make({.kind = Kind::Binary, .type = type, .text = std::move(op), .children = {left, right}});
}

NodePtr chain(const std::string& op, const std::vector<NodePtr>& operands)
{
    NodePtr result;
    for (const NodePtr& operand : operands)
        result = result ? binary(op, result, operand) : operand;
    return result;
}

NodePtr conditional(const NodePtr& condition, const NodePtr& then, const NodePtr& otherwise)
{
    return make({.kind = Kind::Conditional, .type = then->type, .children = {condition, then, otherwise}});
}

NodePtr assign(const NodePtr& target, const NodePtr& value)
{
    return make({.kind = Kind::Assign, .type = target->type, .text = "=", .children = {target, value}});
}

NodePtr cast(const Type* type, const NodePtr& value)
{
    return make({.kind = Kind::Cast, .type = type, .text = type->spelling, .children = {value}});
}

NodePtr call(std::string name, const Type* type, std::vector<NodePtr> arguments, const Function* callee)
{
    return make({.kind = Kind::Call,
                 .type = type,
                 .text = std::move(name),
                 .children = std::move(arguments),
                 .callee = callee});
}

NodePtr aggregate(const Type* type, std::vector<NodePtr> members)
{
    return make({.kind = Kind::Aggregate,
                 .type = type ? type : types::none(),
                 .text = type ? type->spelling : "",
                 .children = std::move(members)});
}

NodePtr statement(const NodePtr& expression)
{
    return make({.kind = Kind::Expression, .children = {expression}});
}

NodePtr declare(std::string typeSpelling, const VariablePtr& variable, const NodePtr& value)
{
    const NodePtr one =
        make({.kind = Kind::Declare, .text = std::move(typeSpelling), .children = {value}, .variable = variable});
    return make({.kind = Kind::Declarations, .children = {one}});
}

NodePtr ifThen(const NodePtr& condition, const NodePtr& then, const NodePtr& otherwise)
{
    return make({.kind = Kind::If, .children = {condition, then, otherwise}});
}

NodePtr returnNothing()
{
    return make({.kind = Kind::Return, .children = {nullptr}});
}

NodePtr nextIteration()
{
    return make({.kind = Kind::Continue});
}

NodePtr verbatim(std::string text)
{
    return make({.kind = Kind::Verbatim, .text = std::move(text)});
}

NodePtr pragma(std::string directive, const NodePtr& loop)
{
    return make({.kind = Kind::Pragma, .text = std::move(directive), .children = {loop}});
}

NodePtr block(std::vector<NodePtr> statements)
{
    return make({.kind = Kind::Block, .children = std::move(statements)});
}

NodePtr sequence(std::vector<NodePtr> statements)
{
    return make({.kind = Kind::Sequence, .children = std::move(statements)});
}

} // namespace heddle::build
