#pragma once

// Threads are switched only at barriers and warp operations, so plain code is atomic.

#include <type_traits>

#define HEDDLE_CPU_ATOMIC(name, updated)                                                                               \
    template <class T>                                                                                                 \
    T name(T* address, std::common_type_t<T> value)                                                                    \
    {                                                                                                                  \
        const T old = *address;                                                                                        \
        *address = (updated);                                                                                          \
        return old;                                                                                                    \
    }                                                                                                                  \
    template <class T>                                                                                                 \
    T name##_block(T* address, std::common_type_t<T> value)                                                            \
    {                                                                                                                  \
        return name(address, value);                                                                                   \
    }

HEDDLE_CPU_ATOMIC(atomicAdd, old + value)
HEDDLE_CPU_ATOMIC(atomicSub, old - value)
HEDDLE_CPU_ATOMIC(atomicExch, value)
HEDDLE_CPU_ATOMIC(atomicMin, value < old ? value : old)
HEDDLE_CPU_ATOMIC(atomicMax, value > old ? value : old)
HEDDLE_CPU_ATOMIC(atomicInc, old >= value ? 0 : old + 1)
HEDDLE_CPU_ATOMIC(atomicDec, old == 0 || old > value ? value : old - 1)
HEDDLE_CPU_ATOMIC(atomicAnd, (old & value))
HEDDLE_CPU_ATOMIC(atomicOr, old | value)
HEDDLE_CPU_ATOMIC(atomicXor, old ^ value)
#undef HEDDLE_CPU_ATOMIC

template <class T>
T atomicCAS(T* address, std::common_type_t<T> expected, std::common_type_t<T> value)
{
    const T old = *address;
    if (old == expected)
        *address = value;
    return old;
}
