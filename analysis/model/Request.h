#pragma once

#include <array>
#include <cstdint>

namespace heddle {

constexpr int lanesPerWarp = 32;
constexpr int sectorBytes = 32;
constexpr int cacheLineBytes = 128;
constexpr int bankCount = 32;
constexpr int bankBytes = 4;
constexpr int maxLaneBytes = 16; ///< the widest load or store

/// One bit a lane.
using LaneMask = uint32_t;
constexpr LaneMask allLanes = ~LaneMask{0};

inline bool hasLane(LaneMask mask, int lane)
{
    return (mask >> lane & 1) != 0;
}

/// What one warp asks of memory with one instruction.
struct Request {
    LaneMask lanes = 0; ///< those that take part
    int bytes = 0; ///< for each lane: 1, 2, 4, 8 or 16
    std::array<int64_t, lanesPerWarp> offsets{}; ///< in bytes from the start of the array's allocation
};

struct GlobalCost {
    int sectors = 0;
    int lines = 0;
    int elements = 0; ///< distinct addresses
    int packedSectors = 0; ///< the sectors it would take if each run of adjacent elements began at a sector's start
};

struct SharedCost {
    int wavefronts = 0;
    int idealWavefronts = 0; ///< without bank conflicts
    int ways = 0; ///< the most words that one bank must serve in one pass
};

GlobalCost globalCostOf(const Request& request);
SharedCost sharedCostOf(const Request& request, bool isLoad);

} // namespace heddle
