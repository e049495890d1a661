#pragma once

#include "LaunchSetting.h"
#include "analysis/ir/Polynomial.h"

namespace heddle {

/// One thread of a launch, at one iteration of each loop around it.
struct ThreadPoint {
    const LaunchSetting& launch;
    Dim3 thread{};
    Dim3 block{};
    std::map<std::string, int64_t> iterations; ///< by the names of their atoms

    /// Nothing where the value depends on data, or on code that is not followed.
    std::optional<int64_t> valueOf(const Polynomial& polynomial) const;
};

} // namespace heddle
