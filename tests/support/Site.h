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

inline bool neverLate()
{
    return false;
}

} // namespace heddle::test
