#pragma once

#include "core/capture/Targets.h"
#include "core/measure/Bench.h"

namespace heddle {

/// What every site's search shares.
struct SearchContext {
    const Program& program;
    const std::vector<const Rewrite*>& rewrites; ///< those that may be used
    const DeviceProperties& gpu;
    double kernelTimeoutSeconds = 0;
    CompilePool& pool;
    ReplayDevice& device;
    std::stop_token stop;
    std::function<void(const VariantResult&)> measured;
    std::function<void()> tick; ///< called often, so that progress can be shown
};

/// The original kernel at one of the target's sites, with what its capture shows.
Draft draftFor(const Program& program, const Target& target, const LaunchSite& site);

struct SiteOutcome {
    std::vector<Draft> drafts; ///< the winner's, for each of the target's sites; none if the original wins
    double gain = 1; ///< in replays
    double searchSeconds = 0; ///< what counts against the budget
};

/// Finds the fastest plan for one target that gives the original's results, on the GPU.
SiteOutcome searchSite(const SearchContext& context, const Target& target, double budgetSeconds, SiteReport& report,
                       int siteIndex);

} // namespace heddle
