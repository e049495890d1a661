// if (i < n) __syncthreads(): a barrier that only some threads of a block may reach.
#include "CheckSupport.h"
#include "Checks.h"

#include <algorithm>
#include <fmt/format.h>

namespace heddle {

std::vector<Finding> findDivergentBarriers(const KernelModel& model)
{
    const LaunchSetting& launch = model.analysis.launch;
    const auto dependsOnThread = [&](size_t index) {
        // A thread that has left the kernel is not waited for.
        const Guard& guard = model.facts.guards[index];
        return guard.kind != Guard::Kind::Exit && guard.condition.mentions([&](const Atom& atom) {
            return atom.kind == Atom::Kind::ThreadIdx && launch.block.value[atom.value] > 1;
        });
    };
    std::vector<Finding> findings;
    std::set<size_t> reported;
    for (const Cooperation& barrier : model.facts.cooperation) {
        const auto found = std::ranges::find_if(barrier.guards, dependsOnThread);
        if (barrier.kind != Cooperation::Kind::Barrier || found == barrier.guards.end()
            || !reported.insert(*found).second)
            continue;
        const Guard& guard = model.facts.guards[*found];
        findings.push_back(
            {.range = barrier.node->range,
             .message = fmt::format(
                 "whether a thread reaches this barrier depends on '{}' (line {}), which depends on threadIdx",
                 quote(guard.node), guard.node->range.line()),
             .cost = "if the threads of a block disagree, the behaviour is undefined: a hang, or wrong results",
             .remedy = guard.kind == Guard::Kind::Loop
                 ? "give all threads of a block the same number of iterations, and guard the work inside the loop"
                 : "move the barrier out of the branch, and guard only the work before and after it"});
    }
    return findings;
}

} // namespace heddle
