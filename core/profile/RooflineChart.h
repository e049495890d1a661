#pragma once

#include "core/report/SavedReport.h"

namespace heddle {

/// Launches under the roof of their device.
struct RooflineChart {
    struct Point {
        std::string plan; ///< empty for the original
        double flopsPerByte = 0;
        double flopsPerSecond = 0;
        double bytesPerSecond = 0;
        double shareOfRoof = 0;
    };

    double peakFlopsPerSecond = 0;
    double peakBytesPerSecond = 0;
    bool isCounted = false; ///< work and roofs were measured; otherwise they are predicted and nominal
    std::vector<Point> points; ///< none where the work is not known
};

/// A site's timed variants, with the least work that its source needs.
RooflineChart rooflineChartOf(const SiteReport& site);
/// A site's profiled variants, with the work that was counted.
RooflineChart rooflineChartOf(const SiteProfile& site, const Ceilings& ceilings);

} // namespace heddle
