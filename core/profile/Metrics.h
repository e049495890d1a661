#pragma once

#include "LaunchFigures.h"

#include <map>
#include <string>
#include <vector>

/// The counters that a profile asks CUPTI for, and what they mean.
namespace heddle {

using MetricValues = std::map<std::string, double>; ///< by CUPTI's name

std::vector<std::string> hardwareMetrics();
/// These need the kernel's code patched, so they are collected apart and their failure costs only the roofline.
std::vector<std::string> flopMetrics();

/// `ms` is the launch's time without the profiler.
LaunchFigures countedFigures(const MetricValues& values, double ms);

struct Stall {
    std::string id; ///< as Nsight Compute names it
    std::string words;
    double share = 0; ///< of the cycles in which warps issued nothing
};

/// The few largest, largest first.
std::vector<Stall> mainStalls(const MetricValues& values);

} // namespace heddle
