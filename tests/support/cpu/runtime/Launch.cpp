#include "tests/support/cpu/runtime/Block.h"
#include "tests/support/cpu/runtime/Failure.h"
#include "tests/support/cpu/runtime/SharedMemory.h"
#include "tests/support/cpu/runtime/Watchdog.h"

#include <heddle_cpu/Launch.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <set>

uint3 threadIdx;
uint3 blockIdx;
dim3 blockDim;
dim3 gridDim;

namespace heddle::cpu {
namespace {

bool brokeLaunchBounds = false;

std::uint64_t volume(dim3 size)
{
    return std::uint64_t(size.x) * size.y * size.z;
}

bool fits(dim3 size, const int (&limits)[3])
{
    const auto isWithin = [](unsigned extent, unsigned limit) { return extent >= 1 && extent <= limit; };
    return isWithin(size.x, limits[0]) && isWithin(size.y, limits[1]) && isWithin(size.z, limits[2]);
}

bool isValid(const LaunchShape& shape)
{
    constexpr cudaDeviceProp device;
    return fits(shape.grid, device.maxGridSize) && fits(shape.block, device.maxThreadsDim)
        && volume(shape.block) <= device.maxThreadsPerBlock;
}

void logKernel(std::string_view callee)
{
    static std::set<std::string_view> logged;
    const char* path = std::getenv("HEDDLE_CPU_KERNEL_LOG");
    const std::string_view name = callee.substr(0, callee.find_last_not_of("< ", callee.find('<')) + 1);
    if (!path || !logged.insert(name).second)
        return;
    std::FILE* log = std::fopen(path, "a");
    if (!log)
        fail(std::string("cannot write ") + path);
    std::fprintf(log, "%s\n", std::string(name).c_str());
    std::fclose(log);
}

void runGrid(const LaunchShape& shape, ThreadBody body)
{
    const char* order = std::getenv("HEDDLE_CPU_ORDER");
    const bool isDescending = order && std::string_view(order) == "descending";
    gridDim = shape.grid;
    blockDim = shape.block;

    const Watchdog watchdog;
    const std::uint64_t blocks = volume(gridDim);
    for (std::uint64_t turn = 0; turn < blocks && !brokeLaunchBounds; ++turn) {
        const std::uint64_t index = isDescending ? blocks - 1 - turn : turn;
        const std::uint64_t row = index / gridDim.x;
        blockIdx = {unsigned(index % gridDim.x), unsigned(row % gridDim.y), unsigned(row / gridDim.y)};
        scrambleSharedMemory();
        runBlock(shape, body, isDescending);
        Watchdog::blockFinished();
    }
}

} // namespace

void launch(const LaunchShape& shape, ThreadBody body)
{
    if (!isValid(shape)) {
        raiseError(cudaErrorInvalidConfiguration);
        return;
    }
    if (!reserveDynamicShared(shape.sharedBytes)) {
        raiseError(cudaErrorInvalidValue);
        return;
    }
    brokeLaunchBounds = false;
    runGrid(shape, body);
    if (brokeLaunchBounds)
        raiseError(cudaErrorInvalidValue);
    else
        logKernel(shape.kernel);
}

bool exceedsLaunchBounds(unsigned maxThreads, unsigned /*minBlocks*/, unsigned /*maxClusterBlocks*/)
{
    brokeLaunchBounds = volume(blockDim) > maxThreads;
    return brokeLaunchBounds;
}

} // namespace heddle::cpu
