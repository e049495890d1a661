#include "SnapshotWriter.h"

#include "Driver.h"

#include <algorithm>
#include <cstring>
#include <fstream>
#include <map>

namespace heddle {

namespace {

constexpr size_t maxRegions = 4096;
constexpr uint64_t chunkBytes = uint64_t{16} << 20;
// Data can look like addresses. Each such word costs a call into the driver, so only this many are tried.
constexpr int maxFalsePointers = 100000;

class RegionFinder {
public:
    explicit RegionFinder(std::vector<Region>& regions)
        : m_regions(regions)
    {
    }

    void add(Region region)
    {
        m_endByAddress[region.address] = region.address + region.bytes;
        m_regions.push_back(std::move(region));
    }

    /// Adds each allocation that an aligned word points into.
    void scan(std::string_view bytes)
    {
        for (size_t at = 0; at + sizeof(uint64_t) <= bytes.size(); at += sizeof(uint64_t)) {
            uint64_t word = 0;
            std::memcpy(&word, bytes.data() + at, sizeof word);
            if (word < (uint64_t{1} << 32) || word >= (uint64_t{1} << 48) || m_falsePointers > maxFalsePointers)
                continue;
            const auto after = m_endByAddress.upper_bound(word);
            if (after != m_endByAddress.begin() && word < std::prev(after)->second)
                continue;
            CUdeviceptr base = 0;
            size_t size = 0;
            if (DRIVER(cuMemGetAddressRange)(&base, &size, word) == CUDA_SUCCESS)
                add({base, size});
            else
                ++m_falsePointers;
        }
    }

private:
    std::vector<Region>& m_regions;
    std::map<uint64_t, uint64_t> m_endByAddress;
    int m_falsePointers = 0;
};

CUfunction functionOf(CUfunction handle)
{
    // The run-time library launches through a CUkernel, where other callers pass a CUfunction.
    CUfunction function = nullptr;
    return DRIVER(cuKernelGetFunction)(&function, reinterpret_cast<CUkernel>(handle)) == CUDA_SUCCESS ? function
                                                                                                      : handle;
}

} // namespace

Result<Snapshot> takeSnapshot(const LaunchCall& launch, const WantedKernel& kernel, const std::string& path,
                              uint64_t maxBytes)
{
    if (!launch.isPlain || !launch.arguments)
        return Error{"it is launched cooperatively or with attributes, which a replay lacks"};
    Snapshot snapshot{.grid = launch.grid,
                      .block = launch.block,
                      .sharedBytes = launch.sharedBytes,
                      .file = path,
                      .holdsPointers = kernel.followsPointers};
    RegionFinder finder(snapshot.regions);
    CUfunction function = functionOf(launch.function);

    CUmodule module = nullptr;
    DRIVER(cuFuncGetModule)(&module, function);
    for (const std::string& symbol : kernel.variables) {
        // nvcc gives a static variable its plain name.
        for (const std::string& name : {symbol, demangled(symbol)}) {
            CUdeviceptr address = 0;
            size_t bytes = 0;
            if (DRIVER(cuModuleGetGlobal)(&address, &bytes, module, name.c_str()) == CUDA_SUCCESS) {
                finder.add({address, bytes, symbol});
                break;
            }
        }
    }
    size_t offset = 0;
    size_t size = 0;
    for (size_t index = 0; DRIVER(cuFuncGetParamInfo)(function, index, &offset, &size) == CUDA_SUCCESS; ++index)
        finder.scan(snapshot.arguments.emplace_back(static_cast<const char*>(launch.arguments[index]), size));

    std::ofstream file(path, std::ios::binary);
    std::string chunk;
    uint64_t total = 0;
    for (size_t index = 0; index < snapshot.regions.size(); ++index) {
        const Region region = snapshot.regions[index];
        if ((total += region.bytes) > maxBytes)
            return Error{"its data is larger than the " + std::to_string(maxBytes >> 20)
                         + " MiB that a snapshot may take here"};
        if (snapshot.regions.size() > maxRegions)
            return Error{"it reaches more than " + std::to_string(maxRegions) + " allocations"};
        for (uint64_t done = 0; done < region.bytes; done += chunk.size()) {
            chunk.resize(std::min(chunkBytes, region.bytes - done));
            if (const CUresult status = DRIVER(cuMemcpyDtoH)(chunk.data(), region.address + done, chunk.size()))
                return Error{"its data could not be read: " + errorText(status)};
            if (kernel.followsPointers)
                finder.scan(chunk);
            file.write(chunk.data(), std::streamsize(chunk.size()));
        }
    }
    if (!file.flush())
        return Error{"its data could not be saved in " + path};
    return snapshot;
}

} // namespace heddle
