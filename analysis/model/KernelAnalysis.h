#pragma once

#include "AccessAnalysis.h"
#include "Advice.h"
#include "AnalysisInput.h"
#include "LaunchSetting.h"
#include "Occupancy.h"
#include "analysis/checks/Finding.h"
#include "analysis/ir/Program.h"

namespace heddle {

/// What can be said of one kernel without running it. Every figure is a prediction unless its Basis says otherwise.
struct KernelAnalysis {
    const Function* kernel = nullptr;
    std::vector<Finding> findings; ///< in the order of the source
    LaunchSetting launch;
    std::optional<CompilerReport> compiled;
    std::vector<AccessAnalysis> accesses; ///< in program order
    TrafficTotals totals;
    std::vector<Dependence> dependences;
    Occupancy occupancy;
    std::vector<Placement> placements;
    ShapeAdvice shape;
};

KernelAnalysis analyzeKernel(const Program& program, const Function& kernel, const AnalysisInput& input);
/// The same with `traceHostCode(program)` at hand, so that a file of many kernels has its host code read once.
KernelAnalysis analyzeKernel(const Program& program, const Function& kernel, const AnalysisInput& input,
                             const HostTrace& trace);

} // namespace heddle
