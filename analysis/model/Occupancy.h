#pragma once

#include "Basis.h"
#include "Device.h"

namespace heddle {

/// What one block takes from a multiprocessor.
struct BlockResources {
    int64_t threads = 0;
    int registers = 0; ///< for each thread
    int64_t sharedBytes = 0; ///< static and dynamic
};

/// How many blocks share one multiprocessor.
struct Residency {
    enum class Limiter : uint8_t { Warps, Registers, SharedMemory, Blocks };

    int blocks = 0; ///< 0 if the kernel cannot be launched so
    int warps = 0;
    double fraction = 0; ///< of the warps that a multiprocessor can hold
    Limiter limiter = Limiter::Warps;
};

struct OccupancyPoint {
    int64_t at = 0;
    int blocks = 0;
    double fraction = 0;
};

struct Occupancy {
    Given<int> registers;
    Given<int64_t> staticSharedBytes;
    BlockResources resources;
    Residency theoretical;
    double waves = 0; ///< the grid, in units of the blocks that the device holds at once
    double tailFraction = 0; ///< the share of the device's block slots that stay idle, over all waves
    int busyMultiprocessors = 0;

    // Each curve changes one resource and keeps the others.
    std::vector<OccupancyPoint> byBlockSize;
    std::vector<OccupancyPoint> byRegisters;
    std::vector<OccupancyPoint> bySharedBytes;
};

/// `warps`, `registers`, `sharedMemory` or `blocks`.
std::string_view toString(Residency::Limiter limiter);

Residency residencyOf(const Device& device, const BlockResources& resources);
/// Fills all but `registers` and `staticSharedBytes`.
Occupancy occupancyOf(const Device& device, const BlockResources& resources, uint64_t gridBlocks);

} // namespace heddle
