#pragma once

#include "core/project/Project.h"
#include "core/report/TuneReport.h"

#include <functional>
#include <stop_token>

namespace heddle {

struct TuneOptions {
    double budgetSeconds = 10; ///< for the search alone
    double kernelTimeoutSeconds = 20;
    std::vector<std::string> onlyRewrites; ///< ids; empty for all
    std::string onlyKernel; ///< a qualified name; empty for all
    bool mayReorder = false; ///< allows rewrites that reorder floating-point arithmetic
};

/// Called on the thread that tunes.
struct TuneObserver {
    /// `fraction` runs from 0 to 1 over the whole job.
    std::function<void(const std::string& activity, double fraction)> progress = [](const std::string&, double) { };
    std::function<void(const VariantResult&)> measured = [](const VariantResult&) { };
};

/// Builds and runs the program, searches for faster kernels, and builds, runs and checks the export.
/// It blocks, writes none of the user's files, and ends within moments of a stop request with no process left.
/// The calling thread must be a QThread or the main thread.
Result<TuneReport> tune(const Project& project, const TuneOptions& options, const TuneObserver& observer,
                        const std::stop_token& stop);

} // namespace heddle
