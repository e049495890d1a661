#include "Platform.h"

#include <cuda_runtime_api.h>
#include <nvrtc.h>

namespace heddle {

namespace {

std::string versionText(int major, int minor)
{
    return std::to_string(major) + "." + std::to_string(minor);
}

DeviceProperties describeDevice(const cudaDeviceProp& device)
{
    const auto attribute = [](cudaDeviceAttr which) {
        int value = 0;
        cudaDeviceGetAttribute(&value, which, 0);
        return value;
    };
    return {.name = device.name,
            .architecture = device.major * 10 + device.minor,
            .multiprocessors = device.multiProcessorCount,
            .maxThreadsPerBlock = device.maxThreadsPerBlock,
            .maxThreadsPerMultiprocessor = device.maxThreadsPerMultiProcessor,
            .registersPerBlock = device.regsPerBlock,
            .registersPerMultiprocessor = device.regsPerMultiprocessor,
            .sharedBytesPerBlock = int64_t(device.sharedMemPerBlock),
            .sharedBytesPerBlockOptIn = int64_t(device.sharedMemPerBlockOptin),
            .sharedBytesPerMultiprocessor = int64_t(device.sharedMemPerMultiprocessor),
            .reservedSharedBytesPerBlock = int64_t(device.reservedSharedMemPerBlock),
            .l2Bytes = device.l2CacheSize,
            .memoryBusBits = device.memoryBusWidth,
            .memoryClockKhz = attribute(cudaDevAttrMemoryClockRate),
            .clockKhz = attribute(cudaDevAttrClockRate)};
}

} // namespace

Platform describePlatform()
{
    Platform platform;
    int major = 0;
    int minor = 0;
    nvrtcVersion(&major, &minor);
    platform.compilerVersion = versionText(major, minor);

    int driver = 0;
    cudaDriverGetVersion(&driver);
    if (driver == 0) {
        platform.deviceProblem = "no NVIDIA driver is installed";
        return platform;
    }
    platform.driverVersion = versionText(driver / 1000, driver % 1000 / 10);
    cudaDeviceProp device{};
    const cudaError_t status = cudaGetDeviceProperties(&device, 0);
    if (status == cudaSuccess)
        platform.device = describeDevice(device);
    else if (status == cudaErrorInsufficientDriver)
        platform.deviceProblem =
            "the driver supports CUDA " + platform.driverVersion + ", but the toolkit is " + platform.compilerVersion;
    else
        platform.deviceProblem = cudaGetErrorString(status);
    return platform;
}

} // namespace heddle
