#pragma once

#include "LaunchFigures.h"
#include "core/worker/Messages.h"

namespace heddle {

/// The least time in which the device could do a launch's flops and move its DRAM bytes.
struct Roofline {
    enum class Roof : uint8_t { Dram, SinglePrecision, DoublePrecision, Launch };

    Roof roof = Roof::Dram; ///< the one that binds
    double floorMs = 0;
    double maxGain = 1; ///< for a kernel that does the same work
    std::optional<double> flopsPerByte;
};

/// Nothing unless both flops and bytes were counted.
std::optional<Roofline> rooflineOf(const LaunchFigures& counted, double ms, const Ceilings& ceilings);

} // namespace heddle
