#pragma once

#include <cuda.h>
#include <dlfcn.h>
#include <string>

namespace heddle {

inline void* driverSymbol(const char* name)
{
    static void* const library = dlopen("libcuda.so.1", RTLD_NOW);
    return dlsym(library, name);
}

} // namespace heddle

// The driver that loaded this library is looked up by name, since a build machine may have none to link with.
// The extra step lets cuda.h turn the name into its versioned form first.
#define HEDDLE_QUOTED(name) #name
#define DRIVER(function)                                                                                               \
    [] {                                                                                                               \
        static const auto entry =                                                                                      \
            reinterpret_cast<decltype(&(function))>(heddle::driverSymbol(HEDDLE_QUOTED(function)));                    \
        return entry;                                                                                                  \
    }()

namespace heddle {

inline std::string errorText(CUresult status)
{
    const char* text = nullptr;
    DRIVER(cuGetErrorString)(status, &text);
    return text ? text : "error " + std::to_string(status);
}

/// Whether an error says that a kernel has faulted, after which the context is lost.
inline bool isKernelFault(CUresult status)
{
    return status == CUDA_ERROR_ILLEGAL_ADDRESS || status == CUDA_ERROR_LAUNCH_TIMEOUT || status == CUDA_ERROR_ASSERT
        || (status >= CUDA_ERROR_HARDWARE_STACK_ERROR && status <= CUDA_ERROR_LAUNCH_FAILED);
}

/// Work that goes into a graph does not run now, and must not be waited for.
inline bool isRecordingGraph(CUstream stream)
{
    CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
    return DRIVER(cuStreamIsCapturing)(stream, &status) != CUDA_SUCCESS || status != CU_STREAM_CAPTURE_STATUS_NONE;
}

/// Set while this library calls the driver itself, so that it does not observe its own calls.
inline thread_local bool isInsideCapture = false;

} // namespace heddle
