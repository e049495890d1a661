#pragma once

#include "CompilerReport.h"
#include "Device.h"
#include "analysis/support/Dim3.h"

#include <map>
#include <optional>

namespace heddle {

/// What the source cannot tell. Whatever is set here wins over the host code.
struct AnalysisInput {
    Device device;
    std::optional<CompilerReport> compiled;
    std::map<std::string, int64_t> sizes; ///< values of scalar parameters, by names such as `n` or `data.count`
    std::optional<Dim3> grid;
    std::optional<Dim3> block;
};

} // namespace heddle
