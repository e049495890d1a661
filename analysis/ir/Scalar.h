#pragma once

#include "Node.h"

#include <optional>

namespace heddle {

/// A number with its C++ type. Integers wrap as they do on the GPU.
struct Scalar {
    const Type* type = types::int32();
    int64_t integer = 0; ///< also a pointer's address
    double real = 0;

    bool isTrue() const { return type->isFloating() ? real != 0 : integer != 0; }
};

Scalar integerScalar(int64_t value, const Type* type);
Scalar converted(const Scalar& value, const Type* type);
/// Reads a scalar of `type` as it lies in memory.
Scalar scalarAt(const char* bytes, const Type* type);

/// These give nothing where C++ leaves the result undefined, or the operation is not modelled.
std::optional<Scalar> applyUnary(std::string_view op, const Scalar& operand, const Type* result);
std::optional<Scalar> applyBinary(std::string_view op, const Scalar& left, const Scalar& right, const Type* result);
std::optional<Scalar> applyLibraryCall(std::string_view name, const std::vector<Scalar>& arguments, const Type* result);

/// Gives the value of a node that arithmetic alone does not determine: a variable, member, builtin or call.
using Bindings = std::function<std::optional<Scalar>(const NodePtr&)>;

/// The value of an expression without side effects, if `bindings` knows enough.
std::optional<Scalar> evaluate(const NodePtr& expression, const Bindings& bindings = {});

} // namespace heddle
