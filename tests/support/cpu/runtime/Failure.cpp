#include "tests/support/cpu/runtime/Failure.h"

#include <heddle_cpu/RuntimeApi.h>

#include <cstdio>
#include <cstdlib>
#include <utility>

namespace {

cudaError_t lastError = cudaSuccess;

struct ErrorText {
    const char* name;
    const char* description;
};

ErrorText textOf(cudaError_t error)
{
    switch (error) {
    case cudaSuccess:
        return {"cudaSuccess", "no error"};
    case cudaErrorInvalidValue:
        return {"cudaErrorInvalidValue", "invalid argument"};
    case cudaErrorMemoryAllocation:
        return {"cudaErrorMemoryAllocation", "out of memory"};
    case cudaErrorInvalidConfiguration:
        return {"cudaErrorInvalidConfiguration", "invalid configuration argument"};
    case cudaErrorInvalidDevice:
        return {"cudaErrorInvalidDevice", "invalid device ordinal"};
    }
    return {"unrecognized error code", "unrecognized error code"};
}

} // namespace

void heddle::cpu::fail(const std::string& message)
{
    std::fprintf(stderr, "CPU runner: %s\n", message.c_str());
    std::fflush(nullptr);
    std::_Exit(EXIT_FAILURE);
}

cudaError_t heddle::cpu::raiseError(cudaError_t error)
{
    return lastError = error;
}

cudaError_t cudaGetLastError()
{
    return std::exchange(lastError, cudaSuccess);
}

cudaError_t cudaPeekAtLastError()
{
    return lastError;
}

const char* cudaGetErrorName(cudaError_t error)
{
    return textOf(error).name;
}

const char* cudaGetErrorString(cudaError_t error)
{
    return textOf(error).description;
}
