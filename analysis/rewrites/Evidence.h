#pragma once

#include "analysis/model/HostTrace.h"
#include "analysis/support/Dim3.h"

namespace heddle {

/// What one launch was given. It suggests values to tune for and proves nothing.
struct Evidence {
    std::map<std::string, int64_t> integers; ///< by names such as `n` or `data.count`
    std::optional<Dim3> block;
};

Evidence evidenceFromSource(const LaunchSite& site, const HostTrace& trace);
/// `arguments` holds the bytes of each.
Evidence evidenceFromCapture(const Function& kernel, const Dim3& block, const std::vector<std::string>& arguments);

} // namespace heddle
