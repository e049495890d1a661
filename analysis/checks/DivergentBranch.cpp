// if (threadIdx.x % 2) a(); else b(): the lanes of most warps part, and each side runs with the rest idle.
#include "CheckSupport.h"
#include "Checks.h"

#include <algorithm>
#include <fmt/format.h>

namespace heddle {

namespace {

// The guard at an array's edge parts the lanes of few warps, and short sides cost less than a branch would.
constexpr double minDivergentShare = 0.25;
constexpr double minOperations = 5;
constexpr double minShareOfKernel = 0.05;

bool picksLanesPeriodically(const KernelFacts& facts, const NodePtr& condition)
{
    return std::ranges::any_of(facts.guards, [&](const Guard& guard) {
        return guard.node == condition && guard.condition.mentions([](const Atom& atom) {
            return atom.operation == "%" || atom.operation == "&";
        });
    });
}

} // namespace

std::vector<Finding> findDivergentBranches(const KernelModel& model)
{
    std::vector<Finding> findings;
    for (const auto& [id, branch] : model.samples.branches) {
        const double lesserSide = std::min(branch.thenOperations, branch.elseOperations);
        const double bothSides = branch.thenOperations + branch.elseOperations;
        if (branch.divergent <= minDivergentShare * branch.executions
            || bothSides < minShareOfKernel * model.samples.operations)
            continue;
        const NodePtr& condition = branch.node->child(0);
        const bool runsBothSides = lesserSide >= minOperations * branch.divergent;
        const bool thinsWarps = bothSides >= minOperations * branch.divergent
            && branch.interleaved > minDivergentShare * branch.executions
            && picksLanesPeriodically(model.facts, condition);
        if (!runsBothSides && !thinsWarps)
            continue;
        findings.push_back(
            {.range = condition->range ? condition->range : branch.node->range,
             .message = fmt::format("the lanes of a warp part at '{}' in {:.0f}% of its executions", quote(condition),
                                    branch.divergent / branch.executions * 100),
             .cost = runsBothSides ? "those warps run both sides in turn, each with the other side's lanes idle"
                                   : fmt::format("those warps run the branch for {:.3g} of their {} lanes",
                                                 branch.takingLanes / branch.divergent, lanesPerWarp),
             .remedy = "assign the work so that threads which go the same way are neighbours, and fill whole warps"});
    }
    return findings;
}

} // namespace heddle
