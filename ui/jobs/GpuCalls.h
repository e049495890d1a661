#pragma once

#include "core/build/Doctor.h"
#include "core/compare/EditBenchmark.h"
#include "core/profile/Profile.h"

namespace heddle::ui {

/// The calls whose answers depend on a GPU, so that tests can give others.
struct GpuCalls {
    std::function<decltype(heddle::checkRequirements)> checkRequirements = heddle::checkRequirements;
    std::function<decltype(heddle::tune)> tune = heddle::tune;
    std::function<decltype(heddle::benchmarkEdit)> benchmarkEdit = heddle::benchmarkEdit;
    std::function<decltype(heddle::profile)> profile = heddle::profile;
};

} // namespace heddle::ui
