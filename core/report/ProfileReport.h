#pragma once

#include "core/profile/Metrics.h"
#include "core/profile/Roofline.h"

namespace heddle {

/// One kernel, replayed on one captured launch.
struct VariantProfile {
    std::string plan; ///< empty for the original
    Dim3 grid{};
    Dim3 block{};
    int registers = 0;
    std::vector<double> samplesMs; ///< taken without the profiler
    MetricValues metrics;
    LaunchFigures measured;
    LaunchFigures predicted;
    std::vector<Stall> stalls;
    std::optional<Roofline> roofline;
};

struct SiteProfile {
    std::string kernel;
    int line = 0;
    int64_t launches = 0;
    double totalMs = 0; ///< all its launches, in the program
    bool isCacheWarm = false; ///< in replays
    std::vector<VariantProfile> variants; ///< the original first; none if it could not be replayed
    std::vector<std::string> notes;
};

/// Why no counters could be read at all.
struct CounterProblem {
    std::string reason;
    bool lacksPermission = false;

    std::string remedy() const;
};

struct ProfileReport {
    std::string path;
    std::string device;
    Ceilings ceilings;
    std::vector<SiteProfile> sites; ///< those that take the most time first
    std::optional<CounterProblem> counterProblem;
};

/// One figure in words. A side that is not known is empty.
struct FigureLine {
    std::string label;
    std::string measured;
    std::string predicted;
};

/// The time, if it was measured, and then each figure that is known.
std::vector<FigureLine> figureLinesOf(const VariantProfile& variant);

std::string toText(const ProfileReport& report);
std::string toJson(const ProfileReport& report);

} // namespace heddle
