#pragma once

#include "analysis/ir/Scalar.h"
#include "analysis/model/Request.h"

namespace heddle {

/// One scalar in each lane of a warp. The expression that it came from knows its type.
struct Lanes {
    LaneMask known = 0;
    bool isUniform = false; ///< all lanes hold one value, known or not, and only `bits[0]` counts
    std::array<int64_t, lanesPerWarp> bits{}; ///< an integer, an address, or the bits of a double

    static Lanes uniform(int64_t integer) { return {allLanes, true, {integer}}; }
    static Lanes uniform(const Scalar& value);
    static Lanes unknown(bool isUniform = false) { return {0, isUniform}; }

    int64_t at(int lane) const { return bits[isUniform ? 0 : lane]; }
    /// The lanes that are known not to be zero.
    LaneMask whereTrue(const Type& type) const;
    /// The value, if it is known and the same in all of `lanes`.
    std::optional<int64_t> common(LaneMask lanes) const;
    void assign(LaneMask lanes, const Lanes& value);
    void forget(LaneMask lanes);
};

/// These follow Scalar.h, lane by lane. Pointers move in elements, as they do in C++.
Lanes converted(const Lanes& value, const Type* from, const Type* to);
Lanes applyUnary(std::string_view op, const Lanes& operand, const Type* type, const Type* result);
Lanes applyBinary(std::string_view op, const Lanes& left, const Type* leftType, const Lanes& right,
                  const Type* rightType, const Type* result);
Lanes applyLibraryCall(const Node& call, const std::vector<Lanes>& arguments);
/// `base + steps * stride`, in 64 bits.
Lanes advanced(const Lanes& base, const Lanes& steps, int64_t stride);

} // namespace heddle
