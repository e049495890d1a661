#include "Statistics.h"

#include <algorithm>
#include <cmath>

namespace heddle {

double quantileOf(std::vector<double> samples, double fraction)
{
    if (samples.empty())
        return 0;
    std::ranges::sort(samples);
    const double position = fraction * double(samples.size() - 1);
    const auto below = size_t(position);
    return std::lerp(samples[below], samples[std::min(below + 1, samples.size() - 1)], position - double(below));
}

Verdict compareTimes(const std::vector<double>& variantMs, const std::vector<double>& originalMs)
{
    const double ratio = medianOf(variantMs) / medianOf(originalMs);
    if (std::abs(ratio - 1) < noticeableShare)
        return Verdict::Same;
    if (quantileOf(variantMs, 0.75) < quantileOf(originalMs, 0.25))
        return Verdict::Faster;
    return quantileOf(variantMs, 0.25) > quantileOf(originalMs, 0.75) ? Verdict::Slower : Verdict::Unclear;
}

} // namespace heddle
