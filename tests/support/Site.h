#pragma once

#include "Fixtures.h"
#include "analysis/plans/PlanSpace.h"
#include "analysis/plans/UsableRewrites.h"

namespace heddle::test {

/// One launch site of a program, with its plans as they are predicted for an H100.
struct Site {
    explicit Site(const std::string& source, size_t index = 0,
                  std::vector<const Rewrite*> rewrites = *usableRewrites({}, false))
        : program(parse(source))
        , original(*program, program->sites.at(index))
        , drafts(original)
        , model(*findDevice("H100"), launchFromSource(original, traceHostCode(*program)))
        , space(drafts, model, std::move(rewrites))
    {
    }

    ProgramPtr program;
    Draft original;
    Drafts drafts;
    CostModel model;
    PlanSpace space;
};

inline std::string workload(const QString& name)
{
    return contentsOf(checkoutPath("tests/programs/workloads/" + name + ".cu"));
}

/// A fixed set, so that a new rewrite does not change which plan a test expects.
inline std::vector<const Rewrite*> basicRewrites()
{
    return *usableRewrites({"specialise", "pad", "restrict", "accumulator", "read-only", "loop-to-grid",
                            "private-atomics", "unroll", "axis-order", "coarsen", "merge-threads", "launch-shape",
                            "stage", "launch-bounds"},
                           false);
}

inline bool neverLate()
{
    return false;
}

} // namespace heddle::test
