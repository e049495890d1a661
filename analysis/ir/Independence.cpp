#include "Independence.h"

#include <algorithm>
#include <cstdlib>
#include <iterator>
#include <utility>

namespace heddle {

namespace {

// Offsets that differ by this much may be one address, once an index has wrapped.
constexpr int64_t wrapBytes = int64_t{1} << 32;
constexpr int maxDimensions = 3;

/// The distance from one access to another, and the distances nearest to zero at which they do not overlap.
struct Separation {
    Polynomial distance;
    int64_t above = 0;
    int64_t below = 0;
};

/// The launch-invariant factors of the terms that vary: what may be the length of a row or a plane.
std::vector<Polynomial> stridesIn(const Ranges& ranges, const Polynomial& distance)
{
    std::vector<Polynomial> strides;
    for (const auto& [monomial, coefficient] : distance.terms()) {
        Polynomial::Monomial factor = monomial;
        const size_t varying =
            std::erase_if(factor.atoms, [&](const AtomPtr& atom) { return !ranges.isInvariant(Polynomial(atom)); });
        const Polynomial stride = termOf(factor, std::abs(coefficient));
        if (varying > 0 && !std::ranges::contains(strides, stride))
            strides.push_back(stride);
    }
    return strides;
}

/// The terms that `stride` divides, divided by it.
Polynomial rowsIn(const Polynomial& distance, const Polynomial& stride)
{
    const auto& [divisor, scale] = *stride.terms().begin();
    const auto name = [](const AtomPtr& atom) { return atom->name; };
    Polynomial rows;
    for (const auto& [monomial, coefficient] : distance.terms()) {
        Polynomial::Monomial rest;
        std::ranges::set_difference(monomial.atoms, divisor.atoms, std::back_inserter(rest.atoms), {}, name, name);
        if (coefficient % scale == 0 && rest.atoms.size() + divisor.atoms.size() == monomial.atoms.size())
            rows = rows + termOf(rest, coefficient / scale);
    }
    return rows;
}

Proof proveSeparated(const Ranges& ranges, const Separation& gap, Latitude latitude, int dimensions)
{
    for (const Polynomial& claim : {gap.distance - gap.above, Polynomial(gap.below) - gap.distance}) {
        if (Proof proof = ranges.prove(claim, latitude))
            return proof;
    }
    if (dimensions == 1)
        return std::nullopt;
    // With distance = stride * rows + rest and a rest shorter than a row, only accesses in one row can meet.
    for (const Polynomial& stride : stridesIn(ranges, gap.distance)) {
        const Polynomial rows = rowsIn(gap.distance, stride);
        const Polynomial rest = gap.distance - stride * rows;
        const Proof fits =
            both(ranges.prove(stride),
                 ranges.proveBetween(Polynomial(gap.above) - stride, rest, stride + gap.below, latitude));
        if (!fits)
            continue;
        Ranges inOneRow = ranges;
        inOneRow.assume(rows);
        inOneRow.assume(rows * -1);
        if (Proof proof = both(fits, proveSeparated(inOneRow, {rest, gap.above, gap.below}, latitude, dimensions - 1)))
            return proof;
    }
    return std::nullopt;
}

Proof proveApartInOrder(Ranges ranges, const Loop* loop, const Access& earlier, const Access& later, Latitude latitude)
{
    const Separation gap{primed(later.offset) - earlier.offset, earlier.type->bytes, -later.type->bytes};
    if (gap.above <= 0 || gap.below >= 0)
        return std::nullopt;
    ranges.enter(earlier);
    ranges.learnOperations(earlier.offset);
    ranges.enterAgain(later);
    ranges.learnOperations(primed(later.offset));
    if (loop)
        ranges.assume(primed(iterationOf(*loop)) - iterationOf(*loop) - 1);

    const Proof isNear = ranges.proveBetween(gap.above - wrapBytes, gap.distance, wrapBytes + gap.below);
    if (!isNear)
        return std::nullopt;
    Proof proof = proveSeparated(ranges, gap, Latitude::Routine, maxDimensions);
    if (!proof && latitude != Latitude::Routine)
        proof = proveSeparated(ranges, gap, latitude, maxDimensions);
    return both(proof, isNear);
}

} // namespace

Proof proveApart(const Ranges& known, const Access& one, const Access& other, Latitude latitude)
{
    return proveApartInOrder(known, nullptr, one, other, latitude);
}

Proof proveApartAcross(const Ranges& known, const Loop& loop, const Access& one, const Access& other, Latitude latitude)
{
    Proof forwards = proveApartInOrder(known, &loop, one, other, latitude);
    if (!forwards || &one == &other)
        return forwards;
    return both(forwards, proveApartInOrder(known, &loop, other, one, latitude));
}

} // namespace heddle
