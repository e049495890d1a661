#pragma once

#include "Plan.h"

namespace heddle {

/// The rewrites that are expected to gain, judged from the source alone.
Plan predictedPlan(const Program& program, const LaunchSite& site);

} // namespace heddle
