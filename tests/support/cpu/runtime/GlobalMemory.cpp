#include <heddle_cpu/RuntimeApi.h>

#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <map>

using heddle::cpu::raiseError;

namespace {

constexpr size_t alignmentBytes = 256; // what cudaMalloc promises
constexpr int freshByte = 0x4B; // large and finite as any type, so that a missing initialisation shows in a sum

// Sizes by base address, highest first. Never destroyed, since a program's own globals may free memory at exit.
auto& allocations()
{
    static auto* sizes = new std::map<std::uintptr_t, size_t, std::greater<>>;
    return *sizes;
}

int getAddressRange(unsigned long long* base, size_t* size, unsigned long long pointer)
{
    constexpr int notFound = 500; // CUDA_ERROR_NOT_FOUND
    const auto found = allocations().lower_bound(pointer);
    if (found == allocations().end() || pointer - found->first >= found->second)
        return notFound;
    if (base)
        *base = found->first;
    if (size)
        *size = found->second;
    return 0;
}

} // namespace

cudaError_t cudaMalloc(void** pointer, size_t bytes)
{
    *pointer = nullptr;
    if (bytes == 0)
        return cudaSuccess;
    if (bytes > cudaDeviceProp().totalGlobalMem || posix_memalign(pointer, alignmentBytes, bytes) != 0)
        return raiseError(cudaErrorMemoryAllocation);
    std::memset(*pointer, freshByte, bytes);
    allocations()[reinterpret_cast<std::uintptr_t>(*pointer)] = bytes;
    return cudaSuccess;
}

cudaError_t cudaFree(void* pointer)
{
    if (pointer && allocations().erase(reinterpret_cast<std::uintptr_t>(pointer)) == 0)
        return raiseError(cudaErrorInvalidValue);
    std::free(pointer);
    return cudaSuccess;
}

// AddressSanitizer intercepts memset and memmove, so these check their ranges.
cudaError_t cudaMemset(void* pointer, int value, size_t bytes)
{
    std::memset(pointer, value, bytes);
    return cudaSuccess;
}

cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind /*kind*/)
{
    std::memmove(to, from, bytes);
    return cudaSuccess;
}

cudaError_t cudaMemcpy2D(void* to, size_t toPitch, const void* from, size_t fromPitch, size_t rowBytes, size_t rows,
                         cudaMemcpyKind /*kind*/)
{
    if (rowBytes > toPitch || rowBytes > fromPitch)
        return raiseError(cudaErrorInvalidValue);
    for (size_t row = 0; row < rows; ++row)
        std::memmove(static_cast<char*>(to) + row * toPitch, static_cast<const char*>(from) + row * fromPitch,
                     rowBytes);
    return cudaSuccess;
}

cudaError_t cudaGetDriverEntryPointByVersion(const char* symbol, void** function, unsigned /*version*/,
                                             unsigned long long /*flags*/, cudaDriverEntryPointQueryResult* status)
{
    const bool isKnown = std::strcmp(symbol, "cuMemGetAddressRange") == 0;
    *function = isKnown ? reinterpret_cast<void*>(&getAddressRange) : nullptr;
    if (status)
        *status = isKnown ? cudaDriverEntryPointSuccess : cudaDriverEntryPointSymbolNotFound;
    return cudaSuccess;
}
