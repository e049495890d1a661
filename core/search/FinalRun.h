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
/// An export with reordered sums may differ. The runs give only hashes, so its error is the one that the replay
/// measured.
RunComparison compareRuns(const ProgramRun& original, const ProgramRun& exported,
                          const std::function<Result<ProgramRun>()>& rerunOriginal, bool isReordered = false);

} // namespace heddle
