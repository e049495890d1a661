#include "RequestLayout.h"

#include <bit>
#include <map>

namespace heddle {

namespace {

void forEachByte(const Request& request, const auto& visit)
{
    for (int lane = 0; lane < lanesPerWarp; ++lane) {
        for (int byte = 0; hasLane(request.lanes, lane) && byte < request.bytes; ++byte)
            visit(request.offsets[lane] + byte, LaneMask{1} << lane);
    }
}

} // namespace

std::vector<TouchedSector> sectorsOf(const Request& request)
{
    std::map<int64_t, TouchedSector> byOffset;
    forEachByte(request, [&](int64_t offset, LaneMask lane) {
        TouchedSector& sector = byOffset[offset & -sectorBytes];
        sector.offset = offset & -sectorBytes;
        sector.usedBytes |= uint32_t{1} << (offset - sector.offset);
        sector.lanes |= lane;
    });
    std::vector<TouchedSector> sectors;
    sectors.reserve(byOffset.size());
    for (const auto& [offset, sector] : byOffset)
        sectors.push_back(sector);
    return sectors;
}

std::vector<TouchedWord> wordsOf(const Request& request)
{
    std::map<uint64_t, LaneMask> lanesByWord;
    forEachByte(request, [&](int64_t offset, LaneMask lane) { lanesByWord[uint64_t(offset) / bankBytes] |= lane; });
    std::array<int, bankCount> depths{};
    std::vector<TouchedWord> words;
    words.reserve(lanesByWord.size());
    for (const auto& [word, lanes] : lanesByWord)
        words.push_back({int(word % bankCount), depths[word % bankCount]++, lanes});
    return words;
}

double usedShareOf(const std::vector<TouchedSector>& sectors)
{
    int used = 0;
    for (const TouchedSector& sector : sectors)
        used += std::popcount(sector.usedBytes);
    return sectors.empty() ? 0 : double(used) / double(sectors.size() * sectorBytes);
}

} // namespace heddle
