#include "Lanes.h"

#include <algorithm>
#include <bit>

namespace heddle {

namespace {

int64_t bitsOf(const Scalar& value)
{
    return value.type->isFloating() ? std::bit_cast<int64_t>(value.real) : value.integer;
}

Scalar scalarOf(int64_t bits, const Type* type)
{
    return type->isFloating() ? Scalar{type, 0, std::bit_cast<double>(bits)} : Scalar{type, bits};
}

/// Asks `valueIn` about each known lane, or about the first alone if they are uniform.
template <class Compute>
Lanes byLane(LaneMask known, bool isUniform, Compute valueIn)
{
    Lanes result{known, isUniform};
    for (LaneMask lanes = isUniform ? known & 1 : known; lanes != 0; lanes &= lanes - 1) {
        const int lane = std::countr_zero(lanes);
        if (const std::optional<Scalar> value = valueIn(lane))
            result.bits[lane] = bitsOf(*value);
        else
            result.known &= isUniform ? 0 : ~(LaneMask{1} << lane);
    }
    return result;
}

/// Index arithmetic is most of the work, so it goes without Scalar's dispatch in each lane.
template <class Number, class Operation>
Lanes integerWise(const Lanes& left, const Lanes& right, const Type& type, Operation operation)
{
    Lanes result{left.known & right.known, left.isUniform && right.isUniform};
    const int spare = type.bytes > 0 && type.bytes < 8 ? 64 - int(type.bytes) * 8 : 0;
    const bool isSigned = type.isSigned;
    const int count = result.isUniform ? 1 : lanesPerWarp;
    for (int lane = 0; lane < count; ++lane) {
        const uint64_t raised = uint64_t(operation(Number(left.at(lane)), Number(right.at(lane)))) << spare;
        result.bits[lane] = isSigned ? int64_t(raised) >> spare : int64_t(raised >> spare);
    }
    return result;
}

/// The operators whose meaning depends on signedness.
template <class Number>
std::optional<Lanes> applyOrdered(std::string_view op, const Lanes& left, const Lanes& right, const Type& type)
{
    const auto apply = [&](auto operation) { return integerWise<Number>(left, right, type, operation); };
    if (op == "<" || op == ">=")
        return apply([wanted = op == "<"](Number a, Number b) { return (a < b) == wanted; });
    if (op == ">" || op == "<=")
        return apply([wanted = op == ">"](Number a, Number b) { return (a > b) == wanted; });
    if (op == "==" || op == "!=")
        return apply([wanted = op == "=="](Number a, Number b) { return (a == b) == wanted; });
    if (op == "min" || op == "max")
        return apply([wanted = op == "min"](Number a, Number b) { return (a < b) == wanted ? a : b; });
    if ((op == "/" || op == "%") && right.isUniform && right.bits[0] > 0)
        return op == "/" ? apply(std::divides<>()) : apply(std::modulus<>());
    return std::nullopt;
}

std::optional<Lanes> applyToIntegers(std::string_view op, const Lanes& left, const Type& leftType, const Lanes& right,
                                     const Type& rightType, const Type& result)
{
    const auto apply = [&](auto operation) { return integerWise<uint64_t>(left, right, result, operation); };
    switch (op.size() == 1 && result.kind == Type::Kind::Integer ? op[0] : '\0') {
    case '+':
        return apply(std::plus<>());
    case '-':
        return apply(std::minus<>());
    case '*':
        return apply(std::multiplies<>());
    case '&':
        return apply(std::bit_and<>());
    case '|':
        return apply(std::bit_or<>());
    case '^':
        return apply(std::bit_xor<>());
    }
    if (op == "<<" || op == ">>") {
        if (!right.isUniform || uint64_t(right.bits[0]) >= uint64_t(leftType.bytes) * 8 || leftType.bytes < 4)
            return std::nullopt;
        if (op == "<<")
            return apply([](uint64_t a, uint64_t b) { return a << b; });
        return apply([&](uint64_t a, uint64_t b) { return leftType.isSigned ? uint64_t(int64_t(a) >> b) : a >> b; });
    }
    if (leftType.bytes != rightType.bytes || leftType.isSigned != rightType.isSigned)
        return std::nullopt;
    return leftType.isSigned ? applyOrdered<int64_t>(op, left, right, result)
                             : applyOrdered<uint64_t>(op, left, right, result);
}

int64_t elementBytes(const Type& pointer)
{
    return std::max<int64_t>(pointer.element ? pointer.element->bytes : 1, 1);
}

} // namespace

Lanes Lanes::uniform(const Scalar& value)
{
    return uniform(bitsOf(value));
}

LaneMask Lanes::whereTrue(const Type& type) const
{
    const uint64_t magnitude = type.isFloating() ? INT64_MAX : UINT64_MAX;
    if (isUniform || known == 0)
        return (bits[0] & magnitude) != 0 ? known : 0;
    LaneMask lanes = 0;
    for (int lane = 0; lane < lanesPerWarp; ++lane)
        lanes |= LaneMask((bits[lane] & magnitude) != 0) << lane;
    return lanes & known;
}

std::optional<int64_t> Lanes::common(LaneMask lanes) const
{
    if (lanes == 0 || (lanes & ~known) != 0)
        return std::nullopt;
    const int64_t first = at(std::countr_zero(lanes));
    for (; !isUniform && lanes != 0; lanes &= lanes - 1) {
        if (bits[std::countr_zero(lanes)] != first)
            return std::nullopt;
    }
    return first;
}

void Lanes::assign(LaneMask lanes, const Lanes& value)
{
    if (lanes == 0)
        return;
    if (isUniform)
        bits.fill(int64_t{bits[0]});
    isUniform = false;
    known = (known & ~lanes) | (value.known & lanes);
    for (lanes &= value.known; lanes != 0; lanes &= lanes - 1)
        bits[std::countr_zero(lanes)] = value.at(std::countr_zero(lanes));
}

void Lanes::forget(LaneMask lanes)
{
    assign(lanes, unknown());
}

Lanes advanced(const Lanes& base, const Lanes& steps, int64_t stride)
{
    return integerWise<uint64_t>(base, steps, *types::uint64(),
                                 [stride](uint64_t start, uint64_t count) { return start + count * stride; });
}

Lanes converted(const Lanes& value, const Type* from, const Type* to)
{
    if (!from->isScalar() || !to->isScalar() || value.known == 0)
        return Lanes::unknown(value.isUniform);
    if (!from->isFloating() && !to->isFloating() && to->kind != Type::Kind::Bool)
        return integerWise<uint64_t>(value, value, *to, [](uint64_t bits, uint64_t) { return bits; });
    return byLane(value.known, value.isUniform,
                  [&](int lane) { return converted(scalarOf(value.at(lane), from), to); });
}

Lanes applyUnary(std::string_view op, const Lanes& operand, const Type* type, const Type* result)
{
    return byLane(operand.known, operand.isUniform,
                  [&](int lane) { return applyUnary(op, scalarOf(operand.at(lane), type), result); });
}

Lanes applyBinary(std::string_view op, const Lanes& left, const Type* leftType, const Lanes& right,
                  const Type* rightType, const Type* result)
{
    const LaneMask known = left.known & right.known;
    const bool isUniform = left.isUniform && right.isUniform;
    if (known == 0 || !leftType->isScalar() || !rightType->isScalar())
        return Lanes::unknown(isUniform);
    if (result->isPointer() && leftType->isPointer())
        return advanced(left, right, elementBytes(*leftType) * (op == "-" ? -1 : 1));
    if (result->isPointer())
        return advanced(right, left, elementBytes(*rightType));
    if (leftType->isPointer() && op == "-") {
        return integerWise<int64_t>(advanced(left, right, -1), Lanes::uniform(elementBytes(*leftType)), *result,
                                    std::divides<>());
    }
    if (!leftType->isFloating() && !rightType->isFloating()) {
        if (const std::optional<Lanes> value = applyToIntegers(op, left, *leftType, right, *rightType, *result))
            return *value;
    }
    return byLane(known, isUniform, [&](int lane) {
        return applyBinary(op, scalarOf(left.at(lane), leftType), scalarOf(right.at(lane), rightType), result);
    });
}

Lanes applyLibraryCall(const Node& call, const std::vector<Lanes>& arguments)
{
    LaneMask known = allLanes;
    bool isUniform = true;
    bool takesIntegers = true;
    for (size_t index = 0; index < arguments.size(); ++index) {
        known &= call.child(index)->type->isArithmetic() ? arguments[index].known : 0;
        isUniform = isUniform && arguments[index].isUniform;
        takesIntegers = takesIntegers && call.child(index)->type->isIntegral();
    }
    if (takesIntegers && arguments.size() == 2 && (call.text == "min" || call.text == "max")) {
        return applyBinary(call.text, converted(arguments[0], call.child(0)->type, call.type), call.type,
                           converted(arguments[1], call.child(1)->type, call.type), call.type, call.type);
    }
    std::vector<Scalar> scalars(arguments.size());
    return byLane(known, isUniform, [&](int lane) {
        for (size_t index = 0; index < arguments.size(); ++index)
            scalars[index] = scalarOf(arguments[index].at(lane), call.child(index)->type);
        return applyLibraryCall(call.text, scalars, call.type);
    });
}

} // namespace heddle
