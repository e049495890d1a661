#pragma once

#include <cstdint>
#include <string>

namespace heddle {

/// What the driver says of a GPU.
struct DeviceProperties {
    std::string name;
    int architecture = 0; ///< the XX of sm_XX
    int64_t multiprocessors = 0;
    int64_t maxThreadsPerBlock = 0;
    int64_t maxThreadsPerMultiprocessor = 0;
    int64_t registersPerBlock = 0;
    int64_t registersPerMultiprocessor = 0;
    int64_t sharedBytesPerBlock = 0;
    int64_t sharedBytesPerBlockOptIn = 0;
    int64_t sharedBytesPerMultiprocessor = 0;
    int64_t reservedSharedBytesPerBlock = 0;
    int64_t l2Bytes = 0;
    int64_t memoryBusBits = 0;
    int64_t memoryClockKhz = 0;
    int64_t clockKhz = 0;
};

} // namespace heddle
