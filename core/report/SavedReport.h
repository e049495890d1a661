#pragma once

#include "ProfileReport.h"
#include "TuneReport.h"
#include "core/project/Project.h"

namespace heddle {

/// A whole result, as a `.heddle` file holds it. Reading one needs no GPU and runs nothing.
struct SavedReport {
    Project project; ///< the source that was measured, and how it was built and run
    TuneReport tune; ///< without sites if only counters were read
    std::optional<ProfileReport> profile;
    std::string measuredAt; ///< ISO 8601

    const std::string& device() const { return tune.device.empty() && profile ? profile->device : tune.device; }
};

constexpr std::string_view reportSuffix = ".heddle";

/// A report of what was measured just now.
SavedReport newReport(Project project, TuneReport tune);

/// The format is described in docs/reports.md.
std::string encodeReport(const SavedReport& report);
Result<SavedReport> decodeReport(std::string_view bytes);
Result<SavedReport> readReport(const std::string& path);

} // namespace heddle
