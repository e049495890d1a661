// Before:  __global__ void k_tuned(...)
// After:   __global__ void __launch_bounds__(64, 1) k_tuned(...)
//
// The setting is the number of blocks that must fit a multiprocessor. Few let the compiler spend registers on loading
// far ahead, and many make it save them. Needs: a launch whose block Heddle chooses.

#include "Realisation.h"
#include "Rewrite.h"

namespace heddle {

namespace {

// What every GPU from Turing on can hold.
constexpr uint64_t maxResidentThreads = 1024;

Refusable<Offer> prepare(const Draft& draft)
{
    if (!draft.real->block)
        return draft.moot("the size of its block is known only once another rewrite chooses it");
    Offer offer{.range = draft.kernel->nameRange,
                .description = "tell the compiler how many registers it may use",
                .settings = {}};
    for (const uint64_t blocks : {1, 4, 2}) {
        if (blocks * draft.real->maxThreads <= maxResidentThreads)
            offer.settings.push_back(std::to_string(blocks));
    }
    return offer;
}

Refusable<Draft> apply(Draft draft, const std::string& blocks)
{
    draft.residentBlocks = std::stoi(blocks);
    draft.changes.emplace_back("launch bounds");
    return draft;
}

} // namespace

const Rewrite launchBounds{"launch-bounds", "Launch bounds", prepare, apply};

} // namespace heddle
