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

std::string_view openMpHeader()
{
    return R"(#pragma once
typedef struct { char state[4]; } omp_lock_t;
typedef struct { char state[16]; } omp_nest_lock_t;
typedef enum { omp_sched_static = 1, omp_sched_dynamic, omp_sched_guided, omp_sched_auto } omp_sched_t;
extern "C" {
int omp_get_thread_num(), omp_get_num_threads(), omp_get_max_threads(), omp_get_num_procs(), omp_get_thread_limit();
int omp_in_parallel(), omp_get_dynamic(), omp_get_nested(), omp_get_level(), omp_get_max_active_levels();
void omp_set_num_threads(int), omp_set_dynamic(int), omp_set_nested(int), omp_set_max_active_levels(int);
void omp_set_schedule(omp_sched_t, int), omp_get_schedule(omp_sched_t *, int *);
double omp_get_wtime(), omp_get_wtick();
void omp_init_lock(omp_lock_t *), omp_destroy_lock(omp_lock_t *), omp_set_lock(omp_lock_t *), omp_unset_lock(omp_lock_t *);
void omp_init_nest_lock(omp_nest_lock_t *), omp_destroy_nest_lock(omp_nest_lock_t *);
void omp_set_nest_lock(omp_nest_lock_t *), omp_unset_nest_lock(omp_nest_lock_t *);
int omp_test_lock(omp_lock_t *), omp_test_nest_lock(omp_nest_lock_t *);
}
)";
}

} // namespace heddle
