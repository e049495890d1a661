#include <heddle_cpu/RuntimeApi.h>

using heddle::cpu::raiseError;

cudaError_t cudaSetDevice(int device)
{
    return device == 0 ? cudaSuccess : raiseError(cudaErrorInvalidDevice);
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device)
{
    *properties = {};
    return cudaSetDevice(device);
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device)
{
    constexpr cudaDeviceProp properties;
    const struct {
        cudaDeviceAttr attribute;
        int value;
    } answers[] = {
        {cudaDevAttrMaxThreadsPerBlock, properties.maxThreadsPerBlock},
        {cudaDevAttrMaxGridDimX, properties.maxGridSize[0]},
        {cudaDevAttrMaxGridDimY, properties.maxGridSize[1]},
        {cudaDevAttrMaxGridDimZ, properties.maxGridSize[2]},
        {cudaDevAttrMaxSharedMemoryPerBlock, int(properties.sharedMemPerBlock)},
        {cudaDevAttrWarpSize, properties.warpSize},
        {cudaDevAttrMultiProcessorCount, properties.multiProcessorCount},
        {cudaDevAttrMaxThreadsPerMultiProcessor, properties.maxThreadsPerMultiProcessor},
        {cudaDevAttrComputeCapabilityMajor, properties.major},
        {cudaDevAttrComputeCapabilityMinor, properties.minor},
        {cudaDevAttrMaxSharedMemoryPerBlockOptin, int(properties.sharedMemPerBlockOptin)},
    };
    for (const auto& answer : answers) {
        if (answer.attribute == attribute) {
            *value = answer.value;
            return cudaSetDevice(device);
        }
    }
    return raiseError(cudaErrorInvalidValue);
}
