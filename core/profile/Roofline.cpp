#include "Roofline.h"

#include <algorithm>

namespace heddle {

std::optional<Roofline> rooflineOf(const LaunchFigures& counted, double ms, const Ceilings& ceilings)
{
    if (!counted.dramBytes || !counted.singleFlops || !counted.doubleFlops)
        return std::nullopt;
    using Roof = Roofline::Roof;
    Roofline roofline =
        std::ranges::max({Roofline{Roof::Dram, *counted.dramBytes / ceilings.copyBytesPerSecond * 1000},
                          Roofline{Roof::SinglePrecision, *counted.singleFlops / ceilings.singleFlopsPerSecond * 1000},
                          Roofline{Roof::DoublePrecision, *counted.doubleFlops / ceilings.doubleFlopsPerSecond * 1000},
                          Roofline{Roof::Launch, ceilings.emptyLaunchMs}},
                         {}, &Roofline::floorMs);
    // A kernel that only reads can beat a copy, which also turns the bus around.
    roofline.maxGain = std::max(ms / roofline.floorMs, 1.0);
    if (*counted.dramBytes > 0)
        roofline.flopsPerByte = (*counted.singleFlops + *counted.doubleFlops) / *counted.dramBytes;
    return roofline;
}

} // namespace heddle
