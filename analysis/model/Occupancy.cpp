#include "Occupancy.h"

#include "Request.h"

#include <algorithm>
#include <cmath>
#include <cuda_occupancy.h>

namespace heddle {

namespace {

constexpr int maxRegisters = 255;
constexpr int registerStep = 8; // a warp's registers are handed out 256 at a time
constexpr int64_t sharedStepBytes = 2048;

cudaOccDeviceProp propertiesOf(const Device& device)
{
    // The calculator refuses a device that is newer than itself, and the newest that it knows is the best stand-in.
    const bool isKnown = device.architecture / 10 <= __CUDA_OCC_MAJOR__;
    cudaOccDeviceProp properties;
    properties.computeMajor = isKnown ? device.architecture / 10 : __CUDA_OCC_MAJOR__;
    properties.computeMinor = isKnown ? device.architecture % 10 : 0;
    properties.maxThreadsPerBlock = device.maxThreadsPerBlock;
    properties.maxThreadsPerMultiprocessor = device.maxThreadsPerMultiprocessor;
    properties.regsPerBlock = device.registersPerBlock;
    properties.regsPerMultiprocessor = device.registersPerMultiprocessor;
    properties.warpSize = lanesPerWarp;
    properties.sharedMemPerBlock = device.sharedBytesPerBlock;
    properties.sharedMemPerMultiprocessor = device.sharedBytesPerMultiprocessor;
    properties.numSms = device.multiprocessors;
    properties.sharedMemPerBlockOptin = device.sharedBytesPerBlockOptIn;
    properties.reservedSharedMemPerBlock = device.reservedSharedBytesPerBlock;
    return properties;
}

Residency::Limiter limiterOf(unsigned factors)
{
    // Where limits tie, name the one that cannot be lifted.
    if (factors & OCC_LIMIT_WARPS)
        return Residency::Limiter::Warps;
    if (factors & OCC_LIMIT_BLOCKS)
        return Residency::Limiter::Blocks;
    if (factors & OCC_LIMIT_REGISTERS)
        return Residency::Limiter::Registers;
    return factors & OCC_LIMIT_SHARED_MEMORY ? Residency::Limiter::SharedMemory : Residency::Limiter::Blocks;
}

} // namespace

std::string_view toString(Residency::Limiter limiter)
{
    constexpr std::string_view names[] = {"warps", "registers", "sharedMemory", "blocks"};
    return names[size_t(limiter)];
}

Residency residencyOf(const Device& device, const BlockResources& resources)
{
    if (resources.threads <= 0 || resources.threads > device.maxThreadsPerBlock)
        return {};
    if (resources.sharedBytes < 0 || resources.sharedBytes > device.sharedBytesPerBlockOptIn)
        return {.limiter = Residency::Limiter::SharedMemory};

    // A program that asks for more than 48 KiB must have opted in, or its launch fails.
    cudaOccFuncAttributes attributes;
    attributes.maxThreadsPerBlock = device.maxThreadsPerBlock;
    attributes.numRegs = resources.registers;
    attributes.shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN;
    attributes.maxDynamicSharedSizeBytes = device.sharedBytesPerBlockOptIn;
    attributes.numBlockBarriers = 1;
    const cudaOccDeviceProp properties = propertiesOf(device);
    const cudaOccDeviceState state;
    cudaOccResult result{};
    if (cudaOccMaxActiveBlocksPerMultiprocessor(&result, &properties, &attributes, &state, int(resources.threads),
                                                resources.sharedBytes)
        != CUDA_OCC_SUCCESS)
        return {};
    const int warps = result.activeBlocksPerMultiprocessor * int((resources.threads - 1) / lanesPerWarp + 1);
    return {result.activeBlocksPerMultiprocessor, warps,
            double(warps * lanesPerWarp) / device.maxThreadsPerMultiprocessor, limiterOf(result.limitingFactors)};
}

Occupancy occupancyOf(const Device& device, const BlockResources& resources, uint64_t gridBlocks)
{
    Occupancy occupancy{.resources = resources, .theoretical = residencyOf(device, resources)};
    if (occupancy.theoretical.blocks > 0) {
        occupancy.waves = double(gridBlocks) / (occupancy.theoretical.blocks * device.multiprocessors);
        occupancy.tailFraction = 1 - occupancy.waves / std::ceil(occupancy.waves);
        occupancy.busyMultiprocessors = int(std::min<uint64_t>(gridBlocks, device.multiprocessors));
    }
    const auto point = [&](int64_t at, const BlockResources& changed) {
        const Residency residency = residencyOf(device, changed);
        return OccupancyPoint{at, residency.blocks, residency.fraction};
    };
    for (int threads = lanesPerWarp; threads <= device.maxThreadsPerBlock; threads += lanesPerWarp)
        occupancy.byBlockSize.push_back(point(threads, {threads, resources.registers, resources.sharedBytes}));
    for (int step = registerStep; step <= maxRegisters + 1; step += registerStep) {
        const int registers = std::min(step, maxRegisters);
        occupancy.byRegisters.push_back(point(registers, {resources.threads, registers, resources.sharedBytes}));
    }
    for (int64_t bytes = 0; bytes <= device.sharedBytesPerBlockOptIn;
         bytes += bytes < device.sharedBytesPerBlock ? sharedStepBytes : 4 * sharedStepBytes)
        occupancy.bySharedBytes.push_back(point(bytes, {resources.threads, resources.registers, bytes}));
    return occupancy;
}

} // namespace heddle
