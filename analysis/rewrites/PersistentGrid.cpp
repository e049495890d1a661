// Before:  a block for each tile of logical threads.
// After:   at most so many blocks along x, each of which takes tile after tile.
//
// A tiny body no longer pays for starting a block, and private counters are added up less often.
// Needs: threads that do not cooperate, on one axis, and that change no parameter.

#include "LogicalThreads.h"
#include "Rewrite.h"

#include <algorithm>
#include <fmt/format.h>

namespace heddle {

namespace {

Refusable<Offer> prepare(const Draft& draft)
{
    if (mappingOf(draft).axes.size() != 1 || !draft.facts().cooperation.empty() || !draft.staging.loops.empty()
        || !draft.halos.empty() || (draft.tables.empty() && !draft.facts().loops.empty()))
        return draft.moot("it suits free threads on one axis that have no loop, or that count in shared memory");
    if (std::optional<Refusal> obstacle = itemsObstacle(draft))
        return *obstacle;
    for (const VariablePtr& parameter : draft.kernel->parameters) {
        if (isAssignedIn(draft.body, parameter.get()))
            return Refusal{parameter->nameRange, fmt::format("the kernel changes '{}'", parameter->name)};
    }
    return Offer{.range = draft.site->nameRange,
                 .description = "launch a fixed number of blocks, each of which takes tile after tile",
                 .settings = {"1024", "2048", "512", "4096", "256"}};
}

Refusable<Draft> apply(Draft draft, const std::string& blocks)
{
    draft.mapping = mappingOf(draft);
    draft.mapping->maxBlocks = std::stoi(blocks);
    draft.changes.push_back("at most " + blocks + " blocks");
    return draft;
}

} // namespace

const Rewrite persistentGrid{"persistent", "Persistent grid", prepare, apply};

} // namespace heddle
