#include "Arena.h"

#include <algorithm>
#include <cstring>
#include <fstream>
#include <utility>

namespace heddle {

namespace {

using Tally = ToolKernels::Tally;

constexpr uint64_t guardBytes = 4096;
constexpr int guardValue = 0xa5;
constexpr uint64_t smallAlignment = 512;
// Large allocations begin on a page of this size, which decides the channels that their rows fall on.
constexpr uint64_t largeAlignment = uint64_t{2} << 20;
constexpr uint64_t chunkBytes = uint64_t{16} << 20;

uint64_t roundedUp(uint64_t value, uint64_t step)
{
    return (value + step - 1) / step * step;
}

} // namespace

Arena::Arena(const LoadSnapshot& request)
    : m_floats(request.floats)
{
    for (const Region& region : request.snapshot.regions) {
        const uint64_t alignment = region.bytes >= largeAlignment ? largeAlignment : smallAlignment;
        const uint64_t offset = roundedUp(m_bytes + guardBytes, alignment) + region.address % smallAlignment;
        const uint64_t end = roundedUp(offset + region.bytes + guardBytes, smallAlignment);
        m_regionByAddress[region.address] = m_regions.size();
        m_regions.push_back({region, offset, std::exchange(m_bytes, end), end});
    }
    m_working = allocate(m_bytes);
    m_pristine = allocate(m_bytes);
    m_tallies = allocate(2 * m_regions.size() * sizeof(Tally));
    require(cudaMemset(m_pristine.get(), guardValue, m_bytes));
    upload(request.snapshot);
    restoreAll();
}

void Arena::upload(const Snapshot& snapshot)
{
    std::ifstream file(snapshot.file, std::ios::binary);
    std::string chunk;
    for (const Placed& placed : m_regions) {
        for (uint64_t done = 0; done < placed.region.bytes; done += chunk.size()) {
            chunk.resize(std::min(chunkBytes, placed.region.bytes - done));
            if (!file.read(chunk.data(), std::streamsize(chunk.size())))
                throw CudaError("the snapshot " + snapshot.file + " is cut off");
            if (snapshot.holdsPointers)
                relocate(chunk);
            require(cudaMemcpy(m_pristine.get() + placed.offset + done, chunk.data(), chunk.size(),
                               cudaMemcpyHostToDevice));
        }
    }
}

void Arena::relocate(std::string& bytes) const
{
    for (size_t at = 0; at + sizeof(uint64_t) <= bytes.size(); at += sizeof(uint64_t)) {
        uint64_t word = 0;
        std::memcpy(&word, bytes.data() + at, sizeof word);
        const auto after = m_regionByAddress.upper_bound(word);
        if (after == m_regionByAddress.begin())
            continue;
        // A pointer just past the end belongs to the region too.
        const Placed& placed = m_regions[std::prev(after)->second];
        if (word - placed.region.address > placed.region.bytes)
            continue;
        word += uint64_t(m_working.get()) + placed.offset - placed.region.address;
        std::memcpy(bytes.data() + at, &word, sizeof word);
    }
}

std::span<char> Arena::variable(const std::string& symbol) const
{
    const auto found =
        std::ranges::find(m_regions, symbol, [](const Placed& placed) { return placed.region.variable; });
    return found == m_regions.end() ? std::span<char>()
                                    : std::span(m_working.get() + found->offset, found->region.bytes);
}

std::span<char> Arena::restOfRegion(uint64_t address) const
{
    const auto found =
        std::ranges::find_if(m_regions, [&](const Placed& placed) { return placed.region.holds(address); });
    if (found == m_regions.end())
        return {};
    return std::span(m_working.get() + found->offset, found->region.bytes).subspan(address - found->region.address);
}

void Arena::restoreAll()
{
    require(cudaMemcpyAsync(m_working.get(), m_pristine.get(), m_bytes, cudaMemcpyDeviceToDevice));
}

void Arena::restoreChanged()
{
    for (const Placed& placed : m_regions) {
        if (placed.isEverChanged) {
            require(cudaMemcpyAsync(m_working.get() + placed.offset, m_pristine.get() + placed.offset,
                                    placed.region.bytes, cudaMemcpyDeviceToDevice));
        }
    }
}

ToolKernels::Numbers Arena::numbersOf(const FloatField& field) const
{
    const Placed& placed = m_regions.at(field.region);
    const bool fitsOne = placed.region.bytes >= field.offset + field.bytes;
    const uint64_t count = fitsOne ? (placed.region.bytes - field.offset - field.bytes) / field.stride + 1 : 0;
    return {m_working.get() + placed.offset + field.offset, count, field.stride, field.bytes};
}

void Arena::perturb(const ToolKernels& tools)
{
    for (const FloatField& field : m_floats)
        tools.perturb(numbersOf(field), m_regions[field.region].offset + field.offset);
}

void Arena::keepAsReference()
{
    if (!m_reference)
        m_reference = allocate(m_bytes);
    require(cudaMemcpyAsync(m_reference.get(), m_working.get(), m_bytes, cudaMemcpyDeviceToDevice));
}

Tally* Arena::tallies(size_t half) const
{
    return reinterpret_cast<Tally*>(m_tallies.get()) + half * m_regions.size();
}

void Arena::markStart(const ToolKernels& tools)
{
    require(cudaMemsetAsync(m_tallies.get(), 0, 2 * m_regions.size() * sizeof(Tally)));
    for (Tally* tally = tallies(0); const Placed& placed : m_regions)
        tools.hash(m_working.get() + placed.guardedBegin, placed.guardedEnd - placed.guardedBegin, tally++);
}

std::vector<Outcome::OfRegion> Arena::describe(const ToolKernels& tools, bool inspects, bool hasReference)
{
    std::vector<Outcome::OfRegion> regions(m_regions.size());
    for (Tally* tally = tallies(1); const Placed& placed : m_regions)
        tools.hash(m_working.get() + placed.guardedBegin, placed.guardedEnd - placed.guardedBegin, tally++);
    for (const FloatField& field : m_floats) {
        regions[field.region].floatCount += numbersOf(field).count;
        if (inspects || hasReference)
            tools.inspect(numbersOf(field), hasReference ? m_reference.get() - m_working.get() : 0,
                          tallies(1) + field.region);
    }

    std::vector<Tally> results(2 * m_regions.size());
    require(cudaMemcpy(results.data(), m_tallies.get(), results.size() * sizeof(Tally), cudaMemcpyDeviceToHost));
    for (size_t index = 0; index < regions.size(); ++index) {
        const Tally& after = results[regions.size() + index];
        const bool isChanged = after.hash != results[index].hash;
        regions[index] = {after.hash,     isChanged,       after.distance, regions[index].floatCount,
                          after.nanCount, after.zeroCount, after.magnitude};
        m_regions[index].isEverChanged = m_regions[index].isEverChanged || isChanged;
    }
    return regions;
}

} // namespace heddle
