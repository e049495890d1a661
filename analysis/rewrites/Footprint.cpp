#include "Footprint.h"

#include "LaunchConditions.h"
#include "analysis/ir/Build.h"

#include <algorithm>

namespace heddle {

namespace {

// Each takes a proof.
constexpr int maxAccesses = 64;

/// The index of the element that the access lies in.
std::optional<Polynomial> elementOf(const Access& access, int64_t elementBytes)
{
    Polynomial index;
    int64_t place = 0;
    for (const auto& [monomial, coefficient] : access.offset.terms()) {
        const int64_t rest = (coefficient % elementBytes + elementBytes) % elementBytes;
        if (rest != 0 && !monomial.atoms.empty())
            return std::nullopt;
        place += rest;
        index = index + termOf(monomial, (coefficient - rest) / elementBytes);
    }
    const bool staysInside = access.type->bytes > 0 && place + access.type->bytes <= elementBytes;
    return staysInside ? std::optional(index) : std::nullopt;
}

std::optional<Footprint> reachOf(const Access& access, Ranges ranges)
{
    const std::optional<Polynomial> index = elementOf(access, access.root.element->bytes);
    if (!index)
        return std::nullopt;
    ranges.enter(access);
    ranges.learnOperations(*index);
    const auto last = ranges.upperBound(*index);
    const Proof proof = last ? both(last->second, ranges.prove(*index)) : Proof();
    return proof ? std::optional(Footprint{last->first + 1, *proof}) : std::nullopt;
}

} // namespace

std::optional<Footprint> footprintOf(const Root& root, const Draft& draft, const KernelFacts& facts,
                                     const LaunchSymbols& symbols)
{
    // Offsets are in this build's bytes. Only without casts do they stand for the same elements in every build.
    const auto retypes = [](const NodePtr& node) {
        return node->is(Node::Kind::Cast) && node->type->isPointer() && !node->text.empty();
    };
    const Type& element = *root.element;
    if ((!element.isArithmetic() && element.kind != Type::Kind::Record) || element.bytes <= 0 || element.isVolatile
        || std::ranges::count(facts.accesses, root, &Access::root) > maxAccesses || findNodeRun(draft, facts, retypes))
        return std::nullopt;

    const Ranges known(facts, symbols);
    std::optional<Footprint> whole;
    for (const Access& access : facts.accesses) {
        if (access.root != root)
            continue;
        std::optional<Footprint> part = reachOf(access, known);
        if (!part)
            return std::nullopt;
        if (whole) {
            const Proof isInside = known.prove(whole->elements - part->elements);
            const Proof proof = both(both(whole->conditions, part->conditions),
                                     isInside ? isInside : known.prove(part->elements - whole->elements));
            if (!proof)
                return std::nullopt;
            part = Footprint{isInside ? whole->elements : part->elements, *proof};
        }
        whole = std::move(part);
    }
    return whole;
}

NodePtr pointerOf(const Root& root)
{
    for (const Field& scalar : scalarsOf(*root.variable->type)) {
        if (scalar.offset == root.memberOffset && scalar.type->isPointer() && !scalar.name.empty())
            return build::member(build::use(root.variable), {scalar.name.substr(1), scalar.offset, scalar.type});
    }
    return build::use(root.variable);
}

} // namespace heddle
