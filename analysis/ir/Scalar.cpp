#include "Scalar.h"

#include "Program.h"

#include <algorithm>
#include <cmath>
#include <compare>
#include <cstring>

namespace heddle {

namespace {

using Kind = Node::Kind;

double asReal(const Scalar& value)
{
    if (value.type->isFloating())
        return value.real;
    return value.type->isSigned ? double(value.integer) : double(uint64_t(value.integer));
}

Scalar realScalar(double value, const Type* type)
{
    return {.type = type, .real = type->bytes == 4 ? double(float(value)) : value};
}

/// The usual arithmetic conversions.
const Type* commonType(const Type* left, const Type* right)
{
    const auto rank = [](const Type* type) { return std::tuple(type->isFloating(), type->bytes, !type->isSigned); };
    return std::max({left, right, types::int32()}, [&](const Type* a, const Type* b) { return rank(a) < rank(b); });
}

std::partial_ordering compare(const Scalar& left, const Scalar& right)
{
    const Type* type = commonType(left.type, right.type);
    const Scalar a = converted(left, type);
    const Scalar b = converted(right, type);
    if (type->isFloating())
        return a.real <=> b.real;
    return type->isSigned ? a.integer <=> b.integer : uint64_t(a.integer) <=> uint64_t(b.integer);
}

std::optional<bool> applyTest(std::string_view op, const Scalar& left, const Scalar& right)
{
    if (op == "&&" || op == "||")
        return op == "&&" ? left.isTrue() && right.isTrue() : left.isTrue() || right.isTrue();
    if (op == "==" || op == "!=")
        return std::is_eq(compare(left, right)) == (op == "==");
    if (op == "<" || op == "<=")
        return op == "<" ? std::is_lt(compare(left, right)) : std::is_lteq(compare(left, right));
    if (op == ">" || op == ">=")
        return op == ">" ? std::is_gt(compare(left, right)) : std::is_gteq(compare(left, right));
    return std::nullopt;
}

std::optional<double> applyReal(char op, double a, double b)
{
    switch (op) {
    case '+':
        return a + b;
    case '-':
        return a - b;
    case '*':
        return a * b;
    case '/':
        return a / b;
    default:
        return std::nullopt;
    }
}

std::optional<uint64_t> applyInteger(char op, uint64_t a, uint64_t b, const Type& type)
{
    switch (op) {
    case '+':
        return a + b;
    case '-':
        return a - b;
    case '*':
        return a * b;
    case '&':
        return a & b;
    case '|':
        return a | b;
    case '^':
        return a ^ b;
    case '/':
    case '%':
        if (b == 0 || (type.isSigned && int64_t(a) == INT64_MIN))
            return std::nullopt;
        if (type.isSigned)
            return op == '/' ? int64_t(a) / int64_t(b) : int64_t(a) % int64_t(b);
        return op == '/' ? a / b : a % b;
    case '<':
    case '>':
        if (b >= uint64_t(type.bytes) * 8)
            return std::nullopt;
        if (op == '<')
            return a << b;
        return type.isSigned ? uint64_t(int64_t(a) >> b) : a >> b;
    default:
        return std::nullopt;
    }
}

std::optional<Scalar> evaluateCall(const NodePtr& call, const Bindings& bindings)
{
    if (!call->callee || call->callee->intrinsic == Intrinsic::None)
        return std::nullopt;
    std::vector<Scalar> arguments;
    for (const NodePtr& child : call->children) {
        const std::optional<Scalar> argument = evaluate(child, bindings);
        if (!argument)
            return std::nullopt;
        arguments.push_back(*argument);
    }
    return applyLibraryCall(call->text, arguments, call->type);
}

} // namespace

Scalar integerScalar(int64_t value, const Type* type)
{
    if (type->kind == Type::Kind::Bool)
        return {.type = type, .integer = value != 0};
    if (type->bytes <= 0 || type->bytes >= 8)
        return {.type = type, .integer = value};
    const int spare = 64 - int(type->bytes) * 8;
    const uint64_t raised = uint64_t(value) << spare;
    return {.type = type, .integer = type->isSigned ? int64_t(raised) >> spare : int64_t(raised >> spare)};
}

Scalar converted(const Scalar& value, const Type* type)
{
    if (type->isFloating())
        return realScalar(asReal(value), type);
    if (type->kind == Type::Kind::Bool)
        return integerScalar(value.isTrue(), type);
    if (!value.type->isFloating())
        return integerScalar(value.integer, type);
    return integerScalar(std::abs(value.real) < 0x1p63 ? int64_t(value.real) : 0, type);
}

Scalar scalarAt(const char* bytes, const Type* type)
{
    const auto read = [&]<class Number>(Number number) {
        std::memcpy(&number, bytes, std::min<size_t>(sizeof number, type->bytes));
        return number;
    };
    if (type->isFloating())
        return realScalar(type->bytes == 4 ? read(0.0F) : read(0.0), type);
    return integerScalar(read(int64_t{0}), type);
}

std::optional<Scalar> applyUnary(std::string_view op, const Scalar& operand, const Type* result)
{
    if (op == "!")
        return integerScalar(!operand.isTrue(), result);
    if (op == "~")
        return integerScalar(~operand.integer, result);
    if (op == "+" || op == "-")
        return applyBinary(op, integerScalar(0, types::int32()), operand, result);
    return std::nullopt;
}

std::optional<Scalar> applyBinary(std::string_view op, const Scalar& left, const Scalar& right, const Type* result)
{
    if (const std::optional<bool> truth = applyTest(op, left, right))
        return integerScalar(*truth, result);
    if (!left.type->isArithmetic() || !right.type->isArithmetic())
        return std::nullopt;
    const bool isShift = op == "<<" || op == ">>";
    const Type* type = commonType(left.type, isShift ? left.type : right.type);
    if (type->isFloating()) {
        const std::optional<double> value = applyReal(op[0], converted(left, type).real, converted(right, type).real);
        return value ? std::optional(converted(realScalar(*value, type), result)) : std::nullopt;
    }
    const auto value = applyInteger(op[0], converted(left, type).integer, converted(right, type).integer, *type);
    return value ? std::optional(converted(integerScalar(int64_t(*value), type), result)) : std::nullopt;
}

std::optional<Scalar> applyLibraryCall(std::string_view name, const std::vector<Scalar>& arguments, const Type* result)
{
    if (!result->isArithmetic())
        return std::nullopt;
    if (arguments.size() == 2) {
        const Scalar& a = arguments[0];
        const Scalar& b = arguments[1];
        if (name == "min" || name == "umin" || name == "fmin" || name == "fminf")
            return converted(std::is_lt(compare(b, a)) ? b : a, result);
        if (name == "max" || name == "umax" || name == "fmax" || name == "fmaxf")
            return converted(std::is_lt(compare(a, b)) ? b : a, result);
        if (name == "__mul24" || name == "__umul24")
            return applyBinary("*", a, b, result);
    } else if (arguments.size() == 1) {
        const double value = asReal(arguments[0]);
        if (name == "abs" || name == "fabs" || name == "fabsf")
            return applyUnary(value < 0 ? "-" : "+", arguments[0], result);
        if (result->isFloating() && (name == "ceil" || name == "ceilf"))
            return realScalar(std::ceil(value), result);
        if (result->isFloating() && (name == "floor" || name == "floorf"))
            return realScalar(std::floor(value), result);
        if (result->isFloating() && (name == "sqrt" || name == "sqrtf"))
            return realScalar(std::sqrt(value), result);
    }
    return std::nullopt;
}

std::optional<Scalar> evaluate(const NodePtr& expression, const Bindings& bindings)
{
    if (!expression)
        return std::nullopt;
    const NodePtr& node = unwrapped(expression);
    const auto operand = [&](size_t index) { return evaluate(node->child(index), bindings); };
    switch (node->kind) {
    case Kind::Literal:
    case Kind::Constant:
        return node->type->isScalar() ? std::optional(Scalar{node->type, node->integer, node->real}) : std::nullopt;
    case Kind::Cast: {
        const std::optional<Scalar> value = operand(0);
        return value && node->type->isScalar() ? std::optional(converted(*value, node->type)) : std::nullopt;
    }
    case Kind::Unary: {
        const std::optional<Scalar> value = operand(0);
        return value ? applyUnary(node->text, *value, node->type) : std::nullopt;
    }
    case Kind::Binary: {
        const std::optional<Scalar> left = operand(0);
        if (left && node->text == (left->isTrue() ? "||" : "&&"))
            return integerScalar(left->isTrue(), node->type);
        const std::optional<Scalar> right = left ? operand(1) : std::nullopt;
        return right ? applyBinary(node->text, *left, *right, node->type) : std::nullopt;
    }
    case Kind::Conditional: {
        const std::optional<Scalar> condition = operand(0);
        return condition ? operand(condition->isTrue() ? 1 : 2) : std::nullopt;
    }
    case Kind::Call:
        if (std::optional<Scalar> value = evaluateCall(node, bindings))
            return value;
        [[fallthrough]];
    default:
        return bindings ? bindings(node) : std::nullopt;
    }
}

} // namespace heddle
