#pragma once

#include "ProgramRun.h"
#include "analysis/ir/Program.h"

namespace heddle {

/// What is tuned as one: a launch site that ran, or all of a kernel's if they could not be told apart.
struct Target {
    std::vector<const LaunchSite*> sites;
    bool sharesKernel = false; ///< with other sites, which only call stacks tell from these
    int64_t launches = 0;
    double totalMs = 0;
    std::vector<Snapshot> snapshots; ///< the one that stands for the most time first
    std::string problem; ///< why there are none

    const Function& kernel() const { return *sites.front()->kernel; }
};

CaptureRequest captureRequestFor(const Program& program, double kernelTimeoutSeconds);

/// For each group, the lines of the built source that its call stack passes through, innermost first.
std::vector<std::vector<int>> callerLinesOf(const Capture& capture, const ProgramBuild& build,
                                            const std::stop_token& stop);

/// The targets that take the most time first.
std::vector<Target> findTargets(const Program& program, const Capture& capture,
                                const std::vector<std::vector<int>>& callerLines);

struct TimeInExport {
    double totalMs = 0;
    int64_t tunedLaunches = 0;
};

/// The target's launches in a run of an export, which `edits` made of the program's main file.
/// `tunedNames` are the kernels that may stand in for the target's.
TimeInExport timeInExport(const Target& target, const std::vector<std::string>& tunedNames,
                          const std::vector<TextEdit>& edits, const Capture& capture,
                          const std::vector<std::vector<int>>& callerLines);

} // namespace heddle
