// A block's threads, registers or shared memory let few warps, or none, share a multiprocessor.
#include "CheckSupport.h"
#include "Checks.h"

#include <algorithm>
#include <fmt/format.h>

namespace heddle {

namespace {

using Limiter = Residency::Limiter;

// More occupancy than this seldom makes a kernel faster.
constexpr double enough = 0.5;

std::string causeOf(const Occupancy& occupancy)
{
    const BlockResources& resources = occupancy.resources;
    switch (occupancy.theoretical.limiter) {
    case Limiter::Registers:
        return fmt::format("{} registers for each of {} threads", resources.registers, resources.threads);
    case Limiter::SharedMemory:
        return fmt::format("{} bytes of shared memory for {} threads", resources.sharedBytes, resources.threads);
    default:
        return fmt::format("blocks of {} threads", resources.threads);
    }
}

/// The last point of a falling curve that is better than the present occupancy by a good step.
std::optional<int64_t> limitFor(const std::vector<OccupancyPoint>& curve, double present)
{
    const double wanted = present == 0 ? 0.01 : std::min(enough, present * 2);
    const auto last = std::find_if(curve.rbegin(), curve.rend(),
                                   [&](const OccupancyPoint& point) { return point.fraction >= wanted; });
    return last == curve.rend() || last->at == 0 ? std::nullopt : std::optional(last->at);
}

std::string remedyFor(const Occupancy& occupancy, const Device& device)
{
    const double present = occupancy.theoretical.fraction;
    if (occupancy.theoretical.limiter == Limiter::Registers) {
        if (const std::optional<int64_t> registers = limitFor(occupancy.byRegisters, present))
            return fmt::format("get by with {} registers, which __launch_bounds__ can ask for", *registers);
    } else if (occupancy.theoretical.limiter == Limiter::SharedMemory) {
        if (const std::optional<int64_t> bytes = limitFor(occupancy.bySharedBytes, present))
            return fmt::format("get by with {} bytes of shared memory, or share it among more threads", *bytes);
        return "use less shared memory for each thread";
    }
    if (occupancy.resources.threads > device.maxThreadsPerBlock)
        return fmt::format("use blocks of at most {} threads", device.maxThreadsPerBlock);
    const OccupancyPoint& best = *std::ranges::max_element(occupancy.byBlockSize, {}, &OccupancyPoint::fraction);
    return fmt::format("use blocks of {} threads or more, for {:.0f}%", best.at, best.fraction * 100);
}

} // namespace

std::vector<Finding> findLowOccupancy(const KernelModel& model)
{
    const Occupancy& occupancy = model.analysis.occupancy;
    const LaunchSetting& launch = model.analysis.launch;
    const Residency& residency = occupancy.theoretical;
    const bool isKernelsFault = residency.limiter == Limiter::Registers || residency.limiter == Limiter::SharedMemory;
    const SourceRange place = isKernelsFault ? kernelPlace(model) : launchPlace(model);
    if (launch.block.basis == Basis::Guess)
        return {};
    if (residency.blocks == 0) {
        return {{.severity = Finding::Severity::Error,
                 .range = place,
                 .message = fmt::format("{} are more than {} allows", causeOf(occupancy), model.device.name),
                 .cost = "the launch fails",
                 .remedy = remedyFor(occupancy, model.device)}};
    }
    // Blocks that are merely small cost nothing to enlarge, so half the device is already too little for them.
    const bool isLow = isKernelsFault ? residency.fraction < enough : residency.fraction <= enough;
    if (!isLow || (occupancy.waves <= 1 && launch.grid.basis != Basis::Guess))
        return {};
    return {{.severity = residency.fraction <= enough / 2 ? Finding::Severity::Warning : Finding::Severity::Note,
             .range = place,
             .message = fmt::format("{} limit occupancy to {:.0f}%", causeOf(occupancy), residency.fraction * 100),
             .cost = fmt::format("{} of {} warps on each multiprocessor, so fewer to run while others wait for memory",
                                 residency.warps, model.device.maxThreadsPerMultiprocessor / lanesPerWarp),
             .remedy = remedyFor(occupancy, model.device)}};
}

} // namespace heddle
