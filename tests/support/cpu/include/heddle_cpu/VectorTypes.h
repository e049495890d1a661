#pragma once

// The alignments are CUDA's, so that a misaligned vector access fails here as it does on a GPU.
#define HEDDLE_CPU_VECTORS(name, T)                                                                                    \
    struct name##1                                                                                                     \
    {                                                                                                                  \
        T x;                                                                                                           \
    };                                                                                                                 \
    struct alignas(2 * sizeof(T)) name##2                                                                              \
    {                                                                                                                  \
        T x, y;                                                                                                        \
    };                                                                                                                 \
    struct name##3                                                                                                     \
    {                                                                                                                  \
        T x, y, z;                                                                                                     \
    };                                                                                                                 \
    struct alignas(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4                                                         \
    {                                                                                                                  \
        T x, y, z, w;                                                                                                  \
    };                                                                                                                 \
    inline name##1 make_##name##1(T x)                                                                                 \
    {                                                                                                                  \
        return {x};                                                                                                    \
    }                                                                                                                  \
    inline name##2 make_##name##2(T x, T y)                                                                            \
    {                                                                                                                  \
        return {x, y};                                                                                                 \
    }                                                                                                                  \
    inline name##3 make_##name##3(T x, T y, T z)                                                                       \
    {                                                                                                                  \
        return {x, y, z};                                                                                              \
    }                                                                                                                  \
    inline name##4 make_##name##4(T x, T y, T z, T w)                                                                  \
    {                                                                                                                  \
        return {x, y, z, w};                                                                                           \
    }

HEDDLE_CPU_VECTORS(char, signed char)
HEDDLE_CPU_VECTORS(uchar, unsigned char)
HEDDLE_CPU_VECTORS(short, short)
HEDDLE_CPU_VECTORS(ushort, unsigned short)
HEDDLE_CPU_VECTORS(int, int)
HEDDLE_CPU_VECTORS(uint, unsigned)
HEDDLE_CPU_VECTORS(long, long)
HEDDLE_CPU_VECTORS(ulong, unsigned long)
HEDDLE_CPU_VECTORS(longlong, long long)
HEDDLE_CPU_VECTORS(ulonglong, unsigned long long)
HEDDLE_CPU_VECTORS(float, float)
HEDDLE_CPU_VECTORS(double, double)
#undef HEDDLE_CPU_VECTORS

struct dim3 {
    unsigned x, y, z;

    constexpr dim3(unsigned width = 1, unsigned height = 1, unsigned depth = 1)
        : x(width)
        , y(height)
        , z(depth)
    {
    }
    constexpr dim3(uint3 size)
        : dim3(size.x, size.y, size.z)
    {
    }
    constexpr operator uint3() const { return {x, y, z}; }
};
