#pragma once

#include <cuda_runtime_api.h>
#include <memory>
#include <stdexcept>

namespace heddle {

/// Ends the request at hand.
struct CudaError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

inline void require(cudaError_t status)
{
    if (status != cudaSuccess)
        throw CudaError(cudaGetErrorString(status));
}

struct FreeOnDevice {
    void operator()(char* memory) const { cudaFree(memory); }
};
using DeviceMemory = std::unique_ptr<char, FreeOnDevice>;

inline DeviceMemory allocate(size_t bytes)
{
    void* memory = nullptr;
    require(cudaMalloc(&memory, bytes));
    return DeviceMemory(static_cast<char*>(memory));
}

} // namespace heddle
