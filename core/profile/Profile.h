#pragma once

#include "analysis/rewrites/Plan.h"
#include "core/capture/CapturedProgram.h"
#include "core/report/ProfileReport.h"

namespace heddle {

struct ProfileOptions {
    std::string onlyKernel; ///< a name, plain or qualified; empty for all
    Plan plan; ///< of a variant to profile beside the original; empty for none
    double kernelTimeoutSeconds = 20;
};

/// Builds and runs the program, then replays one launch of each site for its time and its counters.
/// Counters that cannot be read are no failure: the report says why. It blocks as tune() does.
Result<ProfileReport> profile(const Project& project, const ProfileOptions& options,
                              const CapturedProgram::Progress& progress, const std::stop_token& stop);

} // namespace heddle
