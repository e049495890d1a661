#include "Request.h"

#include <algorithm>
#include <bit>

namespace heddle {

namespace {

/// The distinct offsets of some lanes in rising order, each rounded down to a multiple of `unit`.
class DistinctOffsets {
public:
    DistinctOffsets(const Request& request, LaneMask lanes, int64_t unit)
    {
        for (; lanes != 0; lanes &= lanes - 1)
            m_offsets[m_count++] = request.offsets[std::countr_zero(lanes)] & -unit;
        int64_t* first = m_offsets.data();
        if (!std::is_sorted(first, first + m_count))
            std::sort(first, first + m_count);
        m_count = int(std::unique(first, first + m_count) - first);
    }

    const int64_t* begin() const { return m_offsets.data(); }
    const int64_t* end() const { return begin() + m_count; }

private:
    std::array<int64_t, lanesPerWarp> m_offsets{};
    int m_count = 0;
};

bool agreesWithPartners(const Request& request, int distance)
{
    for (int lane = 0; lane < lanesPerWarp; ++lane) {
        const int partner = lane ^ distance;
        if (hasLane(request.lanes, lane) && hasLane(request.lanes, partner)
            && request.offsets[lane] != request.offsets[partner])
            return false;
    }
    return true;
}

} // namespace

GlobalCost globalCostOf(const Request& request)
{
    GlobalCost cost;
    int64_t previous = 0;
    int64_t runBytes = 0;
    for (const int64_t offset : DistinctOffsets(request, request.lanes, 1)) {
        const bool isFirst = cost.elements++ == 0;
        cost.sectors += isFirst || (offset & -sectorBytes) != (previous & -sectorBytes);
        cost.lines += isFirst || (offset & -cacheLineBytes) != (previous & -cacheLineBytes);
        if (offset != previous + request.bytes)
            runBytes = 0;
        cost.packedSectors += runBytes % sectorBytes == 0;
        runBytes += request.bytes;
        previous = offset;
    }
    cost.packedSectors = std::min(cost.packedSectors, cost.sectors);
    return cost;
}

// The banks deliver 128 bytes a pass, so 8-byte lanes are served by half warps and 16-byte lanes by quarter warps.
// A load whose lanes agree in pairs, each with lane ^ 1 or each with lane ^ 2, serves twice the lanes in a pass.
SharedCost sharedCostOf(const Request& request, bool isLoad)
{
    const int unit = std::max(request.bytes, bankBytes);
    int lanesPerPass = bankCount * bankBytes / unit;
    if (isLoad && lanesPerPass < lanesPerWarp && (agreesWithPartners(request, 1) || agreesWithPartners(request, 2)))
        lanesPerPass *= 2;

    SharedCost cost;
    for (int first = 0; first < lanesPerWarp; first += lanesPerPass) {
        const LaneMask pass = allLanes >> (lanesPerWarp - lanesPerPass) << first;
        // Wide elements are aligned, so those that share any bank share their first.
        std::array<int, bankCount> words{};
        int ways = 0;
        for (const int64_t offset : DistinctOffsets(request, request.lanes & pass, unit))
            ways = std::max(ways, ++words[uint64_t(offset) / bankBytes % bankCount]);
        cost.wavefronts += ways;
        cost.idealWavefronts += ways > 0;
        cost.ways = std::max(cost.ways, ways);
    }
    return cost;
}

} // namespace heddle
