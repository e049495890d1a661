// kernel<<<4, 128>>>: a launch that leaves most of the device idle while its threads work long.
#include "CheckSupport.h"
#include "Checks.h"

#include <fmt/format.h>

namespace heddle {

namespace {

// Below this many operations a warp, the kernel is over in about the time that its launch takes.
constexpr double minOperationsPerWarp = 2000;
// Each of a multiprocessor's four schedulers needs a few warps to choose from.
constexpr double enoughWarpsPerMultiprocessor = 8;

} // namespace

std::vector<Finding> findTooFewThreads(const KernelModel& model)
{
    const LaunchSetting& launch = model.analysis.launch;
    const Device& device = model.device;
    const uint64_t blocks = volumeOf(launch.grid.value);
    const bool leavesMultiprocessorsIdle = 2 * blocks <= uint64_t(device.multiprocessors);
    if (launch.grid.basis == Basis::Guess || launch.block.basis == Basis::Guess
        || model.analysis.occupancy.theoretical.blocks == 0
        || model.samples.operations < minOperationsPerWarp * launch.warps()
        || (!leavesMultiprocessorsIdle && launch.warps() >= enoughWarpsPerMultiprocessor * device.multiprocessors))
        return {};

    const uint64_t threads = blocks * volumeOf(launch.block.value);
    const int64_t capacity = int64_t{device.multiprocessors} * device.maxThreadsPerMultiprocessor;
    const ShapeAdvice& advice = model.analysis.shape;
    std::string remedy = "give each thread less to do, by spreading one of its loops over more threads";
    if (advice.isChange && volumeOf(advice.grid) > blocks)
        remedy += fmt::format("; short of that, use blocks of {}", toString(advice.block));
    return {{.range = launchPlace(model),
             .message = fmt::format("'{}' is launched with {} thread{}{}, and {} holds {}", model.analysis.kernel->name,
                                    threads, threads == 1 ? "" : "s",
                                    isAssumed(launch.grid.basis) ? " at the assumed size" : "", device.name, capacity),
             .cost = blocks < uint64_t(device.multiprocessors)
                 ? fmt::format("{} of {} multiprocessors stay idle", device.multiprocessors - blocks,
                               device.multiprocessors)
                 : fmt::format("{:.1f} warps a multiprocessor are too few to hide the wait for memory",
                               launch.warps() / device.multiprocessors),
             .remedy = remedy}};
}

} // namespace heddle
