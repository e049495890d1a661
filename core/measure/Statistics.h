#pragma once

#include "core/report/TuneReport.h"

namespace heddle {

double quantileOf(std::vector<double> samples, double fraction);
inline double medianOf(const std::vector<double>& samples)
{
    return quantileOf(samples, 0.5);
}

/// Differences below this share of the time count as none.
constexpr double noticeableShare = 0.015;

/// Faster and slower need a noticeable difference of the medians, and middle halves that do not overlap.
Verdict compareTimes(const std::vector<double>& variantMs, const std::vector<double>& originalMs);

} // namespace heddle
