#pragma once

#include "Calls.h"
#include "analysis/support/Result.h"
#include "core/capture/CaptureFormat.h"

namespace heddle {

/// Saves a launch that is about to start, with every allocation that it can reach, into the file at `path`.
/// The device must be idle.
Result<Snapshot> takeSnapshot(const LaunchCall& launch, const WantedKernel& kernel, const std::string& path,
                              uint64_t maxBytes);

} // namespace heddle
