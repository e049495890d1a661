#pragma once

// Barriers, shuffles and votes. Each takes its caller's line, to tell barriers apart and to name them in messages.

#include <heddle_cpu/Launch.h>

#include <cstdint>
#include <cstring>

namespace heddle::cpu {

// Waits for the whole block, and returns how many of its threads voted true.
int meetBlock(bool vote, int line);

struct WarpMeeting {
    int lane;
    unsigned lanes; // those that took part
    const std::uint64_t* values; // by lane; valid until this thread next waits

    // As on a GPU, a lane that is not there gives rubbish.
    std::uint64_t valueOf(int source) const { return (lanes >> source & 1) ? values[source] : ~std::uint64_t(0); }
};

// As a mask: whichever lanes come to the same line.
constexpr unsigned convergedLanes = 0;

// Waits for the lanes of `mask` that have not exited.
WarpMeeting meetWarp(unsigned mask, std::uint64_t value, int line);

// `source` maps a lane's place in its group of `width` lanes to the place that it reads.
template <class T, class Source>
auto shuffle(unsigned mask, T value, int width, int line, Source source)
{
    auto result = +value;
    static_assert(std::is_arithmetic_v<decltype(result)> && sizeof(result) <= 8, "CUDA shuffles only numbers");
    std::uint64_t bits = 0;
    std::memcpy(&bits, &result, sizeof(result));
    const WarpMeeting meeting = meetWarp(mask, bits, line);
    const int place = meeting.lane % width;
    bits = meeting.valueOf(meeting.lane - place + source(place));
    std::memcpy(&result, &bits, sizeof(result));
    return result;
}

template <class T, class Combine>
T reduceWarp(unsigned mask, T value, int line, Combine combine)
{
    const WarpMeeting meeting = meetWarp(mask, value, line);
    for (int lane = 0; lane < warpSize; ++lane) {
        if (lane != meeting.lane && (meeting.lanes >> lane & 1))
            value = combine(value, T(meeting.values[lane]));
    }
    return value;
}

} // namespace heddle::cpu

inline void __syncthreads(int line = __builtin_LINE())
{
    heddle::cpu::meetBlock(false, line);
}
inline int __syncthreads_count(int vote, int line = __builtin_LINE())
{
    return heddle::cpu::meetBlock(vote, line);
}
inline int __syncthreads_or(int vote, int line = __builtin_LINE())
{
    return heddle::cpu::meetBlock(vote, line) > 0;
}
inline int __syncthreads_and(int vote, int line = __builtin_LINE())
{
    return heddle::cpu::meetBlock(!vote, line) == 0;
}

// One thread runs at a time, so every write is visible at once.
inline void __threadfence_block() { }
inline void __threadfence() { }
inline void __threadfence_system() { }

inline void __syncwarp(unsigned mask = ~0U, int line = __builtin_LINE())
{
    heddle::cpu::meetWarp(mask, 0, line);
}

inline unsigned __activemask(int line = __builtin_LINE())
{
    return heddle::cpu::meetWarp(heddle::cpu::convergedLanes, 0, line).lanes;
}

inline unsigned __ballot_sync(unsigned mask, int vote, int line = __builtin_LINE())
{
    const heddle::cpu::WarpMeeting meeting = heddle::cpu::meetWarp(mask, vote != 0, line);
    unsigned votes = 0;
    for (int lane = 0; lane < warpSize; ++lane)
        votes |= unsigned(meeting.valueOf(lane) == 1) << lane;
    return votes;
}

inline int __any_sync(unsigned mask, int vote, int line = __builtin_LINE())
{
    return __ballot_sync(mask, vote, line) != 0;
}
inline int __all_sync(unsigned mask, int vote, int line = __builtin_LINE())
{
    return __ballot_sync(mask, !vote, line) == 0;
}

template <class T>
auto __shfl_sync(unsigned mask, T value, int source, int width = warpSize, int line = __builtin_LINE())
{
    return heddle::cpu::shuffle(mask, value, width, line, [=](int) { return source & (width - 1); });
}

template <class T>
auto __shfl_up_sync(unsigned mask, T value, unsigned delta, int width = warpSize, int line = __builtin_LINE())
{
    const int step = delta % warpSize;
    return heddle::cpu::shuffle(mask, value, width, line, [=](int own) { return own >= step ? own - step : own; });
}

template <class T>
auto __shfl_down_sync(unsigned mask, T value, unsigned delta, int width = warpSize, int line = __builtin_LINE())
{
    const int step = delta % warpSize;
    return heddle::cpu::shuffle(mask, value, width, line,
                                [=](int own) { return own + step < width ? own + step : own; });
}

// A lane may read from an earlier group, but not from a later one.
template <class T>
auto __shfl_xor_sync(unsigned mask, T value, int flip, int width = warpSize, int line = __builtin_LINE())
{
    const int lane = ((threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x) % warpSize;
    const int step = (lane ^ (flip % warpSize)) - lane;
    return heddle::cpu::shuffle(mask, value, width, line,
                                [=](int own) { return own + step < width ? own + step : own; });
}

template <class T>
T __reduce_add_sync(unsigned mask, T value, int line = __builtin_LINE())
{
    return heddle::cpu::reduceWarp(mask, value, line, [](T a, T b) { return a + b; });
}

template <class T>
T __reduce_min_sync(unsigned mask, T value, int line = __builtin_LINE())
{
    return heddle::cpu::reduceWarp(mask, value, line, [](T a, T b) { return a < b ? a : b; });
}

template <class T>
T __reduce_max_sync(unsigned mask, T value, int line = __builtin_LINE())
{
    return heddle::cpu::reduceWarp(mask, value, line, [](T a, T b) { return a > b ? a : b; });
}
