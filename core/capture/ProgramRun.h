#pragma once

#include "CaptureFormat.h"
#include "core/build/ProgramBuild.h"

namespace heddle {

struct ProgramRun {
    Capture capture;
    QByteArray outputHash; ///< of standard output; empty if it printed nothing
    double elapsedMs = 0; ///< without the time that snapshots took

    double kernelMs() const;
};

/// Runs a built program once under the capture library, in the project's working folder, and keeps its snapshots in
/// the new folder `folder`. Fails unless it ends with status 0 and no fault on the device.
Result<ProgramRun> runProgram(const Toolchain& toolchain, const Project& project, const QString& executable,
                              const CaptureRequest& request, const QString& folder, const std::stop_token& stop);

} // namespace heddle
