#include "Prelude.h"

namespace heddle {

std::string_view builtinVariablesHeader()
{
    return R"(#pragma once
struct uint3;
struct dim3;
#define HEDDLE_BUILTIN(name) \
    struct __cuda_builtin_##name##_t { \
        unsigned int x, y, z; \
        __attribute__((device)) operator dim3() const; \
        __attribute__((device)) operator uint3() const; \
    }; \
    extern const __attribute__((device)) __cuda_builtin_##name##_t name;
HEDDLE_BUILTIN(threadIdx)
HEDDLE_BUILTIN(blockIdx)
HEDDLE_BUILTIN(blockDim)
HEDDLE_BUILTIN(gridDim)
__attribute__((device)) const int warpSize = 32;
)";
}

std::string_view nvccPreludeHeader()
{
    return R"(#pragma clang system_header
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

// The empty pack makes any other min or max the better match.
template <class A, class B, class... None, class Common = decltype(+A() * +B())>
__attribute__((host)) Common min(A, B, None...);
template <class A, class B, class... None, class Common = decltype(+A() * +B())>
__attribute__((host)) Common max(A, B, None...);

// These tell the toolkit's libraries which compiler reads them, so they must not see nvcc's macros.
#if __has_include(<cuda/std/__cccl/compiler.h>)
#include <cuda/std/__cccl/compiler.h>
#endif
#if __has_include(<nv/target>)
#include <nv/target>
#endif
#define __NVCC__ 1
#define __CUDACC_VER_MAJOR__ (CUDA_VERSION / 1000)
#define __CUDACC_VER_MINOR__ (CUDA_VERSION % 1000 / 10)
#define __CUDACC_VER_BUILD__ 0
)";
}

} // namespace heddle
