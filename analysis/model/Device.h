#pragma once

#include "DeviceProperties.h"
#include "analysis/support/Result.h"

#include <cstdint>
#include <string_view>
#include <vector>

namespace heddle {

/// What occupancy and cost estimates need to know of a GPU.
struct Device {
    std::string name;
    int architecture = 0; ///< the XX of sm_XX
    int multiprocessors = 0;
    int maxThreadsPerBlock = 1024;
    int maxThreadsPerMultiprocessor = 0;
    int registersPerBlock = 65536;
    int registersPerMultiprocessor = 65536;
    int64_t sharedBytesPerBlock = 49152;
    int64_t sharedBytesPerBlockOptIn = 0;
    int64_t sharedBytesPerMultiprocessor = 0;
    int64_t reservedSharedBytesPerBlock = 0;
    int64_t l2Bytes = 0;
    double clockHz = 0;
    double memoryBytesPerSecond = 0;
    int floatsPerDouble = 0; ///< single-precision operations in the time of one in double precision
};

std::vector<Device> knownDevices();
/// Takes `sm_86`, `rtx3080` or `NVIDIA GeForce RTX 3080` alike. The error lists the known names.
Result<Device> findDevice(std::string_view nameOrSm);
/// The card to predict for when there is none and the user names none.
Device defaultDevice();
Device liveDevice(const DeviceProperties& properties);
/// Nominal, with every lane fusing a multiplication and an addition in each cycle.
double peakFlopsPerSecond(const Device& device, bool isDouble);

} // namespace heddle
