// kernel<<<blocks, 48>>>: a block whose threads do not fill its warps.
#include "CheckSupport.h"
#include "Checks.h"

#include <fmt/format.h>

namespace heddle {

std::vector<Finding> findPartialWarps(const KernelModel& model)
{
    constexpr double minIdleShare = 0.1;
    const LaunchSetting& launch = model.analysis.launch;
    const auto threads = int64_t(volumeOf(launch.block.value));
    const int64_t lanes = launch.warpsPerBlock() * lanesPerWarp;
    const double idleShare = double(lanes - threads) / double(lanes);
    // A single block has no other whose threads could fill its last warp.
    if (launch.block.basis == Basis::Guess || idleShare < minIdleShare || volumeOf(launch.grid.value) == 1)
        return {};
    return {{.range = launchPlace(model),
             .message = fmt::format("blocks of {} thread{} do not fill whole warps of {}", threads,
                                    threads == 1 ? "" : "s", lanesPerWarp),
             .cost = fmt::format("{:.0f}% of the lanes are idle in every instruction", idleShare * 100),
             .remedy = "make the number of threads in a block a multiple of 32, such as 128 or 256"}};
}

} // namespace heddle
