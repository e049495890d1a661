// Before:  __global__ void k(float *out, float *in)
// After:   __global__ void k(float *__restrict__ out, float *__restrict__ in)
//
// The compiler may then keep values in registers across stores, issue loads early and use the read-only cache.
// Needs: no written memory is reached through a second pointer, proved from the host code or guarded.

#include "Overlap.h"
#include "Rewrite.h"

#include <algorithm>
#include <fmt/format.h>

namespace heddle {

namespace {

bool isPlainPointer(const Variable& parameter)
{
    const SourceRange& name = parameter.nameRange;
    return parameter.type->isPointer() && name && name.end == parameter.declaration.end
        && parameter.declaration.text().contains('*');
}

std::vector<Root> candidatesIn(const KernelFacts& facts)
{
    // The compiler may move a restricted pointer's accesses across a barrier, which only constant data survives.
    const bool threadsExchangeData = std::ranges::any_of(
        facts.cooperation, [](const Cooperation& use) { return use.kind != Cooperation::Kind::SharedMemory; });
    std::vector<Root> roots = facts.argumentRoots();
    std::erase_if(roots, [&](const Root& root) {
        return !isPlainPointer(*root.variable) || root.variable->type->isRestrict
            || (threadsExchangeData && facts.isWritten(root));
    });
    return roots;
}

Refusable<Offer> prepare(const Draft& draft)
{
    const KernelFacts& facts = draft.facts();
    if (std::optional<Refusal> obstacle = overlapObstacle(draft, facts))
        return *obstacle;
    const std::vector<Root> roots = candidatesIn(facts);
    if (roots.empty())
        return draft.moot("no pointer parameter is left to mark");

    std::vector<std::string> names;
    std::ranges::transform(roots, std::back_inserter(names), &Root::name);
    const bool storesInLoop = std::ranges::any_of(facts.accesses, [](const Access& access) {
        return access.root.kind == Root::Kind::Argument && access.writes() && !access.loops.empty();
    });
    return Offer{.range = roots.front().variable->nameRange,
                 .description =
                     fmt::format("mark {} __restrict__, so that stores do not hold up loads", fmt::join(names, ", ")),
                 .isPredictedToGain = storesInLoop && facts.argumentRoots().size() > 1};
}

Refusable<Draft> apply(Draft draft, const std::string&)
{
    const KernelFacts& facts = draft.facts();
    for (const Root& root : candidatesIn(facts))
        draft.restricted.insert(root.variable.get());
    requireNoOverlap(draft, facts);
    draft.changes.emplace_back("restricted pointers");
    return draft;
}

} // namespace

const Rewrite restrictPointers{"restrict", "Restrict pointers", prepare, apply, Rewrite::Role::Enabling};

} // namespace heddle
