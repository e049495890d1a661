#include "tests/support/cpu/runtime/SharedMemory.h"

#include <heddle_cpu/Launch.h>
#include <sanitizer/asan_interface.h>

#include <algorithm>
#include <cstring>
#include <span>
#include <vector>

namespace {

constexpr int rubbishByte = 0xFF; // a NaN, which survives even a multiplication by a tile's zero padding
constexpr size_t capacityBytes = cudaDeviceProp().sharedMemPerBlockOptin;
constexpr size_t redZoneBytes = 4096;

// Its address never changes, because programs keep it in static pointers.
alignas(redZoneBytes) char arena[redZoneBytes + capacityBytes + redZoneBytes];
size_t limitBytes = cudaDeviceProp().sharedMemPerBlock;
size_t dynamicBytes = 0;

std::vector<std::span<char>>& variables()
{
    static std::vector<std::span<char>> all;
    return all;
}

} // namespace

namespace heddle::cpu {

void* dynamicSharedMemory()
{
    return arena + redZoneBytes;
}

bool registerSharedVariable(const volatile void* address, size_t bytes)
{
    variables().emplace_back(static_cast<char*>(const_cast<void*>(address)), bytes);
    std::memset(variables().back().data(), rubbishByte, bytes);
    return true;
}

bool reserveDynamicShared(size_t bytes)
{
    if (bytes > limitBytes)
        return false;
    dynamicBytes = bytes;
    __asan_poison_memory_region(arena, sizeof(arena));
    __asan_unpoison_memory_region(dynamicSharedMemory(), bytes);
    return true;
}

void scrambleSharedMemory()
{
    std::memset(dynamicSharedMemory(), rubbishByte, dynamicBytes);
    for (const std::span<char> variable : variables())
        std::memset(variable.data(), rubbishByte, variable.size());
}

} // namespace heddle::cpu

cudaError_t cudaFuncSetAttribute(const void* /*kernel*/, cudaFuncAttribute attribute, int value)
{
    if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize)
        return cudaSuccess;
    const auto bytes = size_t(value);
    if (bytes > capacityBytes)
        return heddle::cpu::raiseError(cudaErrorInvalidValue);
    limitBytes = std::max(limitBytes, bytes);
    return cudaSuccess;
}
