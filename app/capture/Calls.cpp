#include "Calls.h"

#include "Driver.h"

namespace heddle {

namespace {

// The per-thread forms of a call have the same parameters, but mean another stream by null.
CUstream streamOf(CUstream given, bool isPerThread)
{
    return !given && isPerThread ? CU_STREAM_PER_THREAD : given;
}

template <class Parameters>
LaunchCall flatLaunch(const void* parameters, bool isPerThread, bool isPlain)
{
    const auto& call = *static_cast<const Parameters*>(parameters);
    return {call.f,
            {call.gridDimX, call.gridDimY, call.gridDimZ},
            {call.blockDimX, call.blockDimY, call.blockDimZ},
            call.sharedMemBytes,
            streamOf(call.hStream, isPerThread),
            call.kernelParams,
            isPlain};
}

bool isOnDevice(CUdeviceptr pointer)
{
    unsigned type = 0;
    return DRIVER(cuPointerGetAttribute)(&type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, pointer) == CUDA_SUCCESS
        && type == CU_MEMORYTYPE_DEVICE;
}

std::optional<ReadCall> unifiedRead(CUdeviceptr to, CUdeviceptr from, size_t bytes, std::optional<CUstream> stream)
{
    if (!isOnDevice(from) || isOnDevice(to))
        return std::nullopt;
    return ReadCall{.destination = reinterpret_cast<const char*>(to), .rowBytes = bytes, .stream = stream};
}

std::optional<ReadCall> pitchedRead(const CUDA_MEMCPY2D& copy, std::optional<CUstream> stream)
{
    if (copy.dstMemoryType != CU_MEMORYTYPE_HOST || copy.srcMemoryType == CU_MEMORYTYPE_HOST)
        return std::nullopt;
    const char* first = static_cast<const char*>(copy.dstHost) + copy.dstY * copy.dstPitch + copy.dstXInBytes;
    return ReadCall{first, copy.WidthInBytes, copy.Height, copy.dstPitch, stream};
}

} // namespace

std::optional<LaunchCall> asLaunch(CUpti_CallbackId id, const void* parameters)
{
    switch (id) {
    case CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel:
    case CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel_ptsz:
        return flatLaunch<cuLaunchKernel_params>(parameters, id != CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel, true);
    case CUPTI_DRIVER_TRACE_CBID_cuLaunchCooperativeKernel:
    case CUPTI_DRIVER_TRACE_CBID_cuLaunchCooperativeKernel_ptsz:
        return flatLaunch<cuLaunchCooperativeKernel_params>(
            parameters, id != CUPTI_DRIVER_TRACE_CBID_cuLaunchCooperativeKernel, false);
    case CUPTI_DRIVER_TRACE_CBID_cuLaunchKernelEx:
    case CUPTI_DRIVER_TRACE_CBID_cuLaunchKernelEx_ptsz: {
        const auto& call = *static_cast<const cuLaunchKernelEx_params*>(parameters);
        const CUlaunchConfig& shape = *call.config;
        return LaunchCall{call.f,
                          {shape.gridDimX, shape.gridDimY, shape.gridDimZ},
                          {shape.blockDimX, shape.blockDimY, shape.blockDimZ},
                          shape.sharedMemBytes,
                          streamOf(shape.hStream, id != CUPTI_DRIVER_TRACE_CBID_cuLaunchKernelEx),
                          call.kernelParams,
                          shape.numAttrs == 0};
    }
    default:
        return std::nullopt;
    }
}

std::optional<ReadCall> asRead(CUpti_CallbackId id, const void* parameters)
{
    switch (id) {
    case CUPTI_DRIVER_TRACE_CBID_cuMemcpyDtoH_v2:
    case CUPTI_DRIVER_TRACE_CBID_cuMemcpyDtoH_v2_ptds: {
        const auto& call = *static_cast<const cuMemcpyDtoH_v2_params*>(parameters);
        return ReadCall{static_cast<const char*>(call.dstHost), call.ByteCount};
    }
    case CUPTI_DRIVER_TRACE_CBID_cuMemcpyDtoHAsync_v2:
    case CUPTI_DRIVER_TRACE_CBID_cuMemcpyDtoHAsync_v2_ptsz: {
        const auto& call = *static_cast<const cuMemcpyDtoHAsync_v2_params*>(parameters);
        return ReadCall{.destination = static_cast<const char*>(call.dstHost),
                        .rowBytes = call.ByteCount,
                        .stream = streamOf(call.hStream, id != CUPTI_DRIVER_TRACE_CBID_cuMemcpyDtoHAsync_v2)};
    }
    case CUPTI_DRIVER_TRACE_CBID_cuMemcpy:
    case CUPTI_DRIVER_TRACE_CBID_cuMemcpy_ptds: {
        const auto& call = *static_cast<const cuMemcpy_params*>(parameters);
        return unifiedRead(call.dst, call.src, call.ByteCount, std::nullopt);
    }
    case CUPTI_DRIVER_TRACE_CBID_cuMemcpyAsync:
    case CUPTI_DRIVER_TRACE_CBID_cuMemcpyAsync_ptsz: {
        const auto& call = *static_cast<const cuMemcpyAsync_params*>(parameters);
        return unifiedRead(call.dst, call.src, call.ByteCount,
                           streamOf(call.hStream, id != CUPTI_DRIVER_TRACE_CBID_cuMemcpyAsync));
    }
    case CUPTI_DRIVER_TRACE_CBID_cuMemcpy2D_v2:
    case CUPTI_DRIVER_TRACE_CBID_cuMemcpy2D_v2_ptds:
    case CUPTI_DRIVER_TRACE_CBID_cuMemcpy2DUnaligned_v2:
    case CUPTI_DRIVER_TRACE_CBID_cuMemcpy2DUnaligned_v2_ptds:
        return pitchedRead(*static_cast<const cuMemcpy2D_v2_params*>(parameters)->pCopy, std::nullopt);
    case CUPTI_DRIVER_TRACE_CBID_cuMemcpy2DAsync_v2:
    case CUPTI_DRIVER_TRACE_CBID_cuMemcpy2DAsync_v2_ptsz: {
        const auto& call = *static_cast<const cuMemcpy2DAsync_v2_params*>(parameters);
        return pitchedRead(*call.pCopy, streamOf(call.hStream, id != CUPTI_DRIVER_TRACE_CBID_cuMemcpy2DAsync_v2));
    }
    default:
        return std::nullopt;
    }
}

} // namespace heddle
