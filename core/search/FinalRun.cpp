#include "FinalRun.h"

#include <algorithm>
#include <set>

namespace heddle {

namespace {

/// Host threads may read in any order.
std::multiset<uint64_t> readsOf(const ProgramRun& run)
{
    return {run.capture.readHashes.begin(), run.capture.readHashes.end()};
}

RunComparison replayOnly(const std::string& reason)
{
    return {FinalCheck::ReplayOnly,
            "The export builds and runs, but only the replay checked its results: " + reason + "."};
}

} // namespace

RunComparison compareRuns(const ProgramRun& original, const ProgramRun& exported,
                          const std::function<Result<ProgramRun>()>& rerunOriginal, bool isReordered)
{
    // What a program prints often holds its own timings, so it counts only where there is nothing better.
    const std::multiset<uint64_t> reads = readsOf(original);
    if (reads.empty() && original.outputHash.isEmpty())
        return replayOnly("the program neither copies results back nor prints");
    if (!reads.empty() && reads == readsOf(exported))
        return {FinalCheck::Same, "The export was built and run: the host read the same bits from the device."};
    if (reads.empty() && original.outputHash == exported.outputHash)
        return {FinalCheck::Same, "The export was built and run: it printed the same."};
    if (isReordered)
        return replayOnly("reordered sums change the bits that the host reads");

    const Result<ProgramRun> again = rerunOriginal();
    if (!again)
        return {FinalCheck::Failed,
                "The export's results differ, and the original failed when it was run again: " + again.error().message};
    std::multiset<uint64_t> steady;
    std::ranges::set_intersection(reads, readsOf(*again), std::inserter(steady, steady.end()));
    const bool originalVaries = reads.empty() ? again->outputHash != original.outputHash : steady != reads;
    if (originalVaries && std::ranges::includes(readsOf(exported), steady))
        return replayOnly("the original gives other results on each run");
    return {FinalCheck::Failed, "The export's results differ from the original's, so the source is left as it was."};
}

} // namespace heddle
