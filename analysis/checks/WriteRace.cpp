// out[blockIdx.x] += x in every thread: two sampled threads certainly store to one element, in no defined order.
#include "CheckSupport.h"
#include "Checks.h"

#include <algorithm>
#include <fmt/format.h>

namespace heddle {

std::vector<Finding> findWriteRaces(const KernelModel& model)
{
    using Between = AccessSamples::Collision::Between;
    const LaunchSetting& launch = model.analysis.launch;
    // Locks and flags can order stores in ways that are not followed, and a guessed launch proves nothing.
    if (model.facts.find(Cooperation::Kind::AtomicResult) || model.facts.find(Cooperation::Kind::Fence))
        return {};
    std::vector<Finding> findings;
    std::set<std::string> reported;
    for (const AccessAnalysis& store : model.analysis.accesses) {
        const std::optional<AccessSamples::Collision>& collision = model.samplesOf(store).collision;
        if (!collision)
            continue;
        const Access& fact = model.factsOf(store);
        const bool isUpdate = std::any_of(model.facts.accesses.data(), &fact, [&](const Access& other) {
            return other.kind == Access::Kind::Load && other.root == fact.root && other.offset == fact.offset;
        });
        const bool restsOnGuess = std::ranges::any_of(launch.arguments,
                                                      [&](const Argument& argument) {
                                                          const auto isArgument = [&](const Atom& atom) {
                                                              return atom.name == argument.name;
                                                          };
                                                          return argument.basis == Basis::Guess && argument.isSize()
                                                              && fact.offset.mentions(isArgument);
                                                      })
            || (collision->between == Between::Blocks ? launch.grid.basis : launch.block.basis) == Basis::Guess;
        const bool ignoresLane = !fact.offset.mentions(
            [](const Atom& atom) { return atom.kind == Atom::Kind::ThreadIdx || atom.kind == Atom::Kind::Unknown; });
        if ((!collision->mayValuesDiffer && !isUpdate)
            || (restsOnGuess && !(collision->between == Between::Lanes && ignoresLane))
            || !reported.insert(store.array).second)
            continue;
        constexpr std::string_view writers[] = {"threads of one warp", "threads of different warps",
                                                "threads of different blocks"};
        findings.push_back(
            {.severity = Finding::Severity::Error,
             .range = store.range,
             .message = fmt::format("{} all {} element {} of '{}'{}", writers[size_t(collision->between)],
                                    isUpdate ? "update" : "write", collision->offset / store.bytes, store.array,
                                    assuming(store)),
             .cost = isUpdate ? "updates are lost, and the result can change from run to run"
                              : "which value stays is undefined, and can change from run to run",
             .remedy = isUpdate
                 ? "use an atomic function, or reduce the values first and let one thread store the result"
                 : "give each thread an element of its own, or let only one thread store"});
    }
    return findings;
}

} // namespace heddle
