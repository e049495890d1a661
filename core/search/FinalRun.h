#pragma once

#include "core/capture/ProgramRun.h"
#include "core/report/TuneReport.h"

#include <functional>

namespace heddle {

struct RunComparison {
    FinalCheck check = FinalCheck::Failed;
    std::string detail;
};

/// Compares what the host got from the device in two runs that both ended well, or else what they printed.
/// On a difference, `rerunOriginal` shows whether the original agrees with itself.
RunComparison compareRuns(const ProgramRun& original, const ProgramRun& exported,
                          const std::function<Result<ProgramRun>()>& rerunOriginal);

} // namespace heddle
