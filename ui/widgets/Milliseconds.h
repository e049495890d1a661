#pragma once

#include <QString>
#include <algorithm>
#include <cmath>

namespace heddle::ui {

/// At least three significant digits and the unit, never an exponent.
inline QString formatMs(double ms)
{
    const int decimals = ms > 0 ? std::clamp(2 - int(std::floor(std::log10(ms))), 0, 6) : 0;
    return QString::number(ms, 'f', decimals) + " ms";
}

} // namespace heddle::ui
