#pragma once

// CUDA's additions to the maths library, and its loads with cache hints.

#include <math.h>
#include <stdlib.h>

// Unfused on purpose: a rewrite that pins the GPU's choice of fusion must still equal its original here.
inline float __fmaf_rn(float a, float b, float c)
{
    return a * b + c;
}
inline double __fma_rn(double a, double b, double c)
{
    return a * b + c;
}

inline float __fadd_rn(float a, float b)
{
    return a + b;
}
inline float __fsub_rn(float a, float b)
{
    return a - b;
}
inline float __fmul_rn(float a, float b)
{
    return a * b;
}
inline float __fdiv_rn(float a, float b)
{
    return a / b;
}
inline float __fdividef(float a, float b)
{
    return a / b;
}
inline float __frcp_rn(float x)
{
    return 1 / x;
}
inline float __fsqrt_rn(float x)
{
    return sqrtf(x);
}
inline float __frsqrt_rn(float x)
{
    return 1 / sqrtf(x);
}
inline double __dadd_rn(double a, double b)
{
    return a + b;
}
inline double __dsub_rn(double a, double b)
{
    return a - b;
}
inline double __dmul_rn(double a, double b)
{
    return a * b;
}
inline double __ddiv_rn(double a, double b)
{
    return a / b;
}
inline double __drcp_rn(double x)
{
    return 1 / x;
}
inline double __dsqrt_rn(double x)
{
    return sqrt(x);
}
inline float __saturatef(float x)
{
    return fminf(fmaxf(x, 0), 1);
}

// Macros, because glibc declares many of these names, and newer releases more.
#define rsqrtf heddleRsqrtf
#define rsqrt heddleRsqrt
#define __expf expf
#define __exp10f exp10f
#define __logf logf
#define __log2f log2f
#define __log10f log10f
#define __powf powf
#define __sinf sinf
#define __cosf cosf
#define __tanf tanf
#define __sincosf sincosf
inline float rsqrtf(float x)
{
    return 1 / sqrtf(x);
}
inline float rsqrt(float x)
{
    return 1 / sqrtf(x);
}
inline double rsqrt(double x)
{
    return 1 / sqrt(x);
}

// Not templates, so that they win over std::min and std::max where both are visible.
#define HEDDLE_CPU_INTEGER_MIN_MAX(A, B)                                                                               \
    inline auto min(A a, B b)                                                                                          \
    {                                                                                                                  \
        using T = decltype(a + b);                                                                                     \
        return T(a) < T(b) ? T(a) : T(b);                                                                              \
    }                                                                                                                  \
    inline auto max(A a, B b)                                                                                          \
    {                                                                                                                  \
        using T = decltype(a + b);                                                                                     \
        return T(a) > T(b) ? T(a) : T(b);                                                                              \
    }
#define HEDDLE_CPU_MIN_MAX(T)                                                                                          \
    HEDDLE_CPU_INTEGER_MIN_MAX(T, T)                                                                                   \
    HEDDLE_CPU_INTEGER_MIN_MAX(T, unsigned T)                                                                          \
    HEDDLE_CPU_INTEGER_MIN_MAX(unsigned T, T)                                                                          \
    HEDDLE_CPU_INTEGER_MIN_MAX(unsigned T, unsigned T)
HEDDLE_CPU_MIN_MAX(int)
HEDDLE_CPU_MIN_MAX(long)
HEDDLE_CPU_MIN_MAX(long long)
#undef HEDDLE_CPU_MIN_MAX
#undef HEDDLE_CPU_INTEGER_MIN_MAX

inline float min(float a, float b)
{
    return fminf(a, b);
}
inline double min(double a, double b)
{
    return fmin(a, b);
}
inline double min(float a, double b)
{
    return fmin(a, b);
}
inline double min(double a, float b)
{
    return fmin(a, b);
}
inline float max(float a, float b)
{
    return fmaxf(a, b);
}
inline double max(double a, double b)
{
    return fmax(a, b);
}
inline double max(float a, double b)
{
    return fmax(a, b);
}
inline double max(double a, float b)
{
    return fmax(a, b);
}

inline int __popc(unsigned x)
{
    return __builtin_popcount(x);
}
inline int __popcll(unsigned long long x)
{
    return __builtin_popcountll(x);
}
inline int __ffs(int x)
{
    return __builtin_ffs(x);
}
inline int __ffsll(long long x)
{
    return __builtin_ffsll(x);
}
inline int __clz(int x)
{
    return x == 0 ? 32 : __builtin_clz(x);
}
inline int __clzll(long long x)
{
    return x == 0 ? 64 : __builtin_clzll(x);
}
inline int __mulhi(int a, int b)
{
    return int((long long)a * b >> 32);
}
inline unsigned __umulhi(unsigned a, unsigned b)
{
    return unsigned((unsigned long long)a * b >> 32);
}

inline int __float_as_int(float x)
{
    return __builtin_bit_cast(int, x);
}
inline unsigned __float_as_uint(float x)
{
    return __builtin_bit_cast(unsigned, x);
}
inline float __int_as_float(int x)
{
    return __builtin_bit_cast(float, x);
}
inline float __uint_as_float(unsigned x)
{
    return __builtin_bit_cast(float, x);
}
inline long long __double_as_longlong(double x)
{
    return __builtin_bit_cast(long long, x);
}
inline double __longlong_as_double(long long x)
{
    return __builtin_bit_cast(double, x);
}
inline int __float2int_rn(float x)
{
    return int(rintf(x));
}
inline int __float2int_rz(float x)
{
    return int(x);
}
inline int __float2int_rd(float x)
{
    return int(floorf(x));
}
inline int __float2int_ru(float x)
{
    return int(ceilf(x));
}
inline float __int2float_rn(int x)
{
    return float(x);
}

template <class T>
T __ldg(const T* address)
{
    return *address;
}
template <class T>
T __ldcg(const T* address)
{
    return *address;
}
template <class T>
T __ldcs(const T* address)
{
    return *address;
}
template <class T>
void __stcg(T* address, T value)
{
    *address = value;
}
template <class T>
void __stcs(T* address, T value)
{
    *address = value;
}

[[noreturn]] inline void __trap()
{
    abort();
}
