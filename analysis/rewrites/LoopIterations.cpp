#include "LoopIterations.h"

#include "LaunchConditions.h"
#include "LogicalThreads.h"
#include "analysis/ir/Independence.h"
#include "analysis/ir/Printer.h"

#include <algorithm>
#include <fmt/format.h>

namespace heddle {

namespace {

// Each pair of accesses takes a proof.
constexpr size_t maxWrittenAccesses = 64;

/// Finds how many threads the axis needs, and proves that no counter wraps on them.
std::optional<Iterations> measure(const Loop& loop, Ranges ranges, const Access& inside)
{
    ranges.enter(inside, &loop);
    Proof proof = ranges.proveCounted(loop);
    const Polynomial end = loop.bound + (loop.comparison == "<=" ? 1 : 0);
    // Threads with equal counters often share data, so a start that differs between them is tested, not added.
    const bool startsLow = !ranges.isInvariant(loop.start) || loop.start.constant() == 0;
    const Proof isFromZero =
        loop.step == 1 && startsLow && ranges.isInvariant(end) ? ranges.prove(loop.start) : Proof();
    const auto bound = ranges.upperBound(isFromZero ? end : end - loop.start);
    const auto isTooWide = [](const auto& term) { return term.first.atoms.size() > 2; };
    if (!bound || std::ranges::any_of(bound->first.terms(), isTooWide))
        return std::nullopt;
    const Polynomial& span = bound->first;
    proof = both(both(proof, bound->second), ranges.prove(Polynomial(largestInt) - span));
    proof = both(proof, isFromZero ? isFromZero : ranges.prove(Polynomial(largestInt) - loop.start - span + 1));
    return proof ? std::optional(Iterations{isFromZero.has_value(), span, *proof}) : std::nullopt;
}

/// The operation of an integer atomic that gives the same in any order with others of its kind; else nothing.
std::string_view commutingOperationOf(const Access& access)
{
    static const std::set<std::string_view> operations{"atomicAdd", "atomicMin", "atomicMax",
                                                       "atomicAnd", "atomicOr",  "atomicXor"};
    if (access.kind != Access::Kind::Atomic || !access.type->isIntegral())
        return {};
    const auto found = operations.find(access.node->text == "atomicSub" ? "atomicAdd" : access.node->text.c_str());
    return found == operations.end() ? std::string_view() : *found;
}

bool mayComeInAnyOrder(const Draft& draft, const Access& one, const Access& other)
{
    const std::string_view operation = commutingOperationOf(one);
    // Another build may give a type that the user has named floating-point numbers.
    return (!one.writes() && !other.writes())
        || (!operation.empty() && operation == commutingOperationOf(other) && one.type->spelling == other.type->spelling
            && hasFixedType(draft, one.root));
}

Refusable<Conditions> proveIndependent(const Draft& draft, const Loop& loop, const KernelFacts& facts,
                                       const Ranges& known)
{
    std::vector<const Access*> accesses;
    for (const Access& access : facts.accesses) {
        if (access.root.kind != Root::Kind::Private && facts.isWritten(access.root))
            accesses.push_back(&access);
    }
    if (accesses.size() > maxWrittenAccesses)
        return Refusal{loop.node->range, "the loop has too many accesses to compare"};
    Conditions conditions;
    for (size_t first = 0; first < accesses.size(); ++first) {
        for (size_t second = first; second < accesses.size(); ++second) {
            const Access& one = *accesses[first];
            const Access& other = *accesses[second];
            const int inside = int(one.isInside(loop.node)) + int(other.isInside(loop.node));
            if (inside == 0 || one.root != other.root || mayComeInAnyOrder(draft, one, other))
                continue;
            const Proof proof = inside == 2 ? proveApartAcross(known, loop, one, other, Latitude::Relations)
                                            : proveApart(known, one, other, Latitude::Relations);
            if (!proof) {
                return Refusal{one.node->range,
                               fmt::format("'{}' and '{}' may be one element, {}", describe(one.node),
                                           describe(other.node),
                                           inside == 2 ? "in two iterations" : "inside and outside the loop")};
            }
            conditions = *both(conditions, proof);
        }
    }
    return conditions;
}

} // namespace

Refusable<Iterations> independentIterationsOf(const Draft& draft, const KernelFacts& facts, const Loop& loop,
                                              const LaunchSymbols& symbols)
{
    const Access* store = nullptr;
    for (const Access& access : facts.accesses) {
        if (!access.isInside(loop.node))
            continue;
        if (!access.isInside(loopBody(*loop.node)))
            return Refusal{access.node->range, "the loop's range is read from memory"};
        if (!store && access.writes() && access.root.kind != Root::Kind::Private)
            store = &access;
    }
    if (!store)
        return Refusal{loop.node->range, "the loop stores nothing"};

    // Every mapping guards its extents.
    Ranges known(facts, symbols);
    for (const int axis : axesReadBy(draft))
        known.assume(Polynomial(largestInt) - builtinPolynomial("gridDim", axis) * builtinPolynomial("blockDim", axis));
    std::optional<Iterations> iterations = measure(loop, known, *store);
    if (!iterations)
        return Refusal{loop.node->range, "the launch's arguments give no limit to the loop's range"};
    const Refusable<Conditions> conditions = proveIndependent(draft, loop, facts, known);
    if (!conditions)
        return conditions.error();
    iterations->conditions = *both(iterations->conditions, *conditions);
    return *iterations;
}

} // namespace heddle
