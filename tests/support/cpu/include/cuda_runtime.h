#pragma once

#include <heddle_cpu/Atomics.h>
#include <heddle_cpu/Cooperation.h>
#include <heddle_cpu/Intrinsics.h>
#include <heddle_cpu/Launch.h>
#include <heddle_cpu/RuntimeApi.h>
#include <heddle_cpu/VectorTypes.h>

#define __CUDACC__ 1
#define CUDART_VERSION 13000
#define CUDARTAPI

#define __host__
#define __device__
#define __global__
#define __constant__
#define __managed__
#define __grid_constant__
#define __noinline__
#define __forceinline__ inline
#define __launch_bounds__(...)
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_assume(condition) ((void)0)
// A GPU would fault on the first vector access.
#define __builtin_assume_aligned(pointer, bytes)                                                                       \
    ((std::uintptr_t)(pointer) % (bytes) ? __builtin_trap() : (void)0, (void*)(pointer))

// Blocks run one after another, so one copy serves them all.
#define __shared__ static
