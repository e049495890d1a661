#include "Overlap.h"

#include "Footprint.h"
#include "LaunchConditions.h"
#include "LauncherHelpers.h"
#include "analysis/ir/Build.h"
#include "analysis/ir/HostFlow.h"
#include "analysis/ir/Printer.h"

#include <algorithm>
#include <fmt/format.h>
#include <utility>

namespace heddle {

namespace {

const Variable* allocationOf(const Draft& draft, const Root& root)
{
    const std::vector<VariablePtr>& parameters = draft.kernel->parameters;
    const auto index = size_t(std::ranges::find(parameters, root.variable) - parameters.begin());
    return root.variable->type->isPointer() ? ownAllocationOf(*draft.site, draft.site->argument(index)) : nullptr;
}

/// Null where no pair of the roots, of which the first are written, could be told apart by their footprints.
NodePtr footprintGuard(Draft& draft, const KernelFacts& facts, const std::vector<Root>& roots, size_t writtenCount)
{
    const Refusable<LaunchSymbols> symbols = launchSymbolsOf(draft, facts);
    if (!symbols)
        return nullptr;
    std::vector<NodePtr> entries;
    Conditions conditions;
    size_t boundedCount = 0;
    for (const Root& root : roots) {
        if (entries.size() == writtenCount && boundedCount == 0)
            return nullptr;
        std::vector<NodePtr> parts{pointerOf(root)};
        if (const std::optional<Footprint> footprint = footprintOf(root, draft, facts, *symbols)) {
            parts.push_back(realExpressionOf(footprint->elements, *symbols));
            conditions = *both(conditions, footprint->conditions);
            ++boundedCount;
        }
        entries.push_back(build::aggregate(nullptr, parts));
    }
    if (boundedCount < 2)
        return nullptr;

    NodePtr areValid = build::constant("true", 1, types::boolean());
    if (const NodePtr tests = build::chain("&&", testsOf(conditions, *symbols))) {
        areValid = build::use(build::variable(draft.freshName("areCountsValid"), types::boolean()));
        draft.extras.values.push_back({areValid->variable, tests});
    }
    return helperCall(*draft.program, LauncherHelper::SeparateFootprints,
                      {build::literal(int64_t(writtenCount)), build::aggregate(nullptr, entries), areValid});
}

} // namespace

std::optional<Refusal> overlapObstacle(const Draft& draft, const KernelFacts& facts)
{
    for (const Cooperation& use : facts.cooperation) {
        if (use.kind == Cooperation::Kind::Unseen)
            return Refusal{use.node->range, use.what + " may touch any memory"};
        if (use.kind == Cooperation::Kind::Volatile || use.kind == Cooperation::Kind::Fence)
            return Refusal{use.node->range, use.what + " shows that threads pass values through memory"};
    }
    for (const Access& access : facts.accesses) {
        if (access.root.kind == Root::Kind::Unknown)
            return Refusal{access.node->range, fmt::format("where '{}' points is not known", describe(access.node))};
        if (access.root.kind != Root::Kind::Global)
            continue;
        for (const Root& root : facts.argumentRoots()) {
            if ((access.writes() || facts.isWritten(root)) && !allocationOf(draft, root))
                return Refusal{access.node->range,
                               fmt::format("'{}' might point into '{}'", root.name, access.root.name)};
        }
    }
    return std::nullopt;
}

void requireNoOverlap(Draft& draft, const KernelFacts& facts)
{
    // No rewrite lets a kernel touch more than it did, so the first guard serves all later ones.
    if (std::exchange(draft.extras.isOverlapExcluded, true))
        return;
    std::vector<Root> roots = facts.argumentRoots();
    std::ranges::stable_sort(roots, {}, [&](const Root& root) { return std::pair(!facts.isWritten(root), root.name); });
    const auto writtenCount =
        size_t(std::ranges::count_if(roots, [&](const Root& root) { return facts.isWritten(root); }));

    bool isProved = true;
    for (size_t written = 0; written < writtenCount; ++written) {
        const Variable* own = allocationOf(draft, roots[written]);
        for (size_t other = written + 1; other < roots.size(); ++other) {
            const Variable* others = allocationOf(draft, roots[other]);
            isProved = isProved && own && others && own != others;
        }
    }
    if (isProved)
        return;
    if (const NodePtr guard = footprintGuard(draft, facts, roots, writtenCount))
        return draft.require(guard);
    std::vector<NodePtr> pointers;
    std::ranges::transform(roots, std::back_inserter(pointers), pointerOf);
    draft.require(helperCall(*draft.program, LauncherHelper::SeparateAllocations,
                             {build::literal(int64_t(writtenCount)), build::aggregate(nullptr, pointers)}));
}

} // namespace heddle
