#pragma once

#include "Node.h"

/// Makes the nodes that rewrites add. Operands must already have the types that the operator needs.
namespace heddle::build {

VariablePtr variable(std::string name, const Type* type, Variable::Storage storage = Variable::Storage::Local);

NodePtr literal(int64_t value, const Type* type = types::int32());
/// A compile-time value, printed as `spelling`.
NodePtr constant(std::string spelling, int64_t value, const Type* type = types::int32());
NodePtr use(const VariablePtr& variable);
NodePtr builtin(std::string name, int axis);
NodePtr member(const NodePtr& object, const Field& field);
/// One axis of a dim3.
NodePtr axisOf(const NodePtr& vector, int axis);
NodePtr index(const NodePtr& base, const NodePtr& position, const Type* element);
NodePtr unary(std::string op, const NodePtr& operand, const Type* type);
NodePtr binary(std::string op, const NodePtr& left, const NodePtr& right);
/// `left op right` for each of `operands` in turn; null if there are none.
NodePtr chain(const std::string& op, const std::vector<NodePtr>& operands);
NodePtr conditional(const NodePtr& condition, const NodePtr& then, const NodePtr& otherwise);
NodePtr assign(const NodePtr& target, const NodePtr& value);
NodePtr cast(const Type* type, const NodePtr& value);
NodePtr call(std::string name, const Type* type, std::vector<NodePtr> arguments, const Function* callee = nullptr);
/// `type(members)`, or `{members}` for a null type.
NodePtr aggregate(const Type* type, std::vector<NodePtr> members);

NodePtr statement(const NodePtr& expression);
NodePtr declare(std::string typeSpelling, const VariablePtr& variable, const NodePtr& value);
NodePtr ifThen(const NodePtr& condition, const NodePtr& then, const NodePtr& otherwise = nullptr);
NodePtr returnNothing();
NodePtr nextIteration();
NodePtr verbatim(std::string text);
NodePtr pragma(std::string directive, const NodePtr& loop);
NodePtr block(std::vector<NodePtr> statements);
NodePtr sequence(std::vector<NodePtr> statements);

} // namespace heddle::build
