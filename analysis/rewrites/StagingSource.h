#pragma once

#include <string_view>

namespace heddle {

/// The template that staged loops run on, as exports define it.
constexpr std::string_view stagingSource = R"cuda(// Runs a loop on tiles in shared memory. All `threads` threads of a block copy the next tiles, `depth` iterations
// each, while every thread goes through its own iterations in their order.
template <int threads, int depth, int buffers>
struct Staging {
    enum { reads = 1, writes = 2, dense = 4, alongRows = 8 };

    // An array that the block walks through from `slots` different starts.
    template <class Element, int slots, int pitch, int traits>
    struct Array {
        __align__(16) Element tiles[buffers * depth][pitch];
        struct __align__(16) Walk { Element *start; long long length; } walks[slots];
        long long stride;

        __device__ Element &operator()(int row, int slot) { return tiles[row][slot]; }

        __device__ void walk(int slot, long long length, const Element *start, const Element *second = nullptr)
        {
            walks[slot] = {const_cast<Element *>(start), length};
            if (!(traits & dense)) stride = second - start;
        }

        __device__ __forceinline__ void clear(int rank)
        {
            for (int slot = rank; slot < slots; slot += threads) walks[slot] = {nullptr, 0};
        }

        // Neighbouring threads take neighbouring addresses.
        __device__ __forceinline__ void move(int direction, unsigned rank, unsigned buffer, long long first)
        {
            constexpr int spare = threads > slots ? threads / slots : 1, least = pitch % 2 ? 32 : 8;
            constexpr int wanted = (traits & alongRows) && spare < least ? least : spare;
            constexpr int lanes = wanted < depth ? wanted : depth, width = threads / lanes;
            const int lane = traits & alongRows ? rank % lanes : rank / width;
            const int own = traits & alongRows ? rank / lanes : rank % width;
            if (!(traits & direction) || (width > slots && own >= slots)) return;
            const long long step = traits & dense ? 1 : stride;
            Element *corner = &tiles[buffer * depth + lane][own];
            #pragma unroll
            for (int slot = 0; slot < slots; slot += width) {
                const Walk walk = walks[slot + own];
                const long long left = walk.length - (first + lane);
                const int rows = left < 0 ? 0 : left < depth ? (int)left : depth;
                Element *global = walk.start + (first + lane) * step;
                #pragma unroll
                for (int row = 0; row < depth; row += lanes, global += lanes * step) {
                    if (row < rows && direction == reads) fetch(corner, row * pitch + slot, global);
                    if (row < rows && direction == writes) *global = corner[row * pitch + slot];
                }
            }
        }

        static __device__ __forceinline__ void fetch(Element *corner, int offset, const Element *global)
        {
#if __CUDA_ARCH__ >= 800
            const unsigned address = (unsigned)__cvta_generic_to_shared(corner) + offset * (unsigned)sizeof(Element);
            if (sizeof(Element) == 4 || sizeof(Element) == 8)
                asm volatile("cp.async.ca.shared.global [%0], [%1], %2;" ::"r"(address), "l"(global),
                             "n"(sizeof(Element) == 8 ? 8 : 4));
            else
#endif
                corner[offset] = *global;
        }

        static constexpr bool isWritten = (traits & writes) != 0;
    };

    // `begin` tells the arrays where this thread's walks start, and `iterate` runs one iteration on a row of the tiles.
    // Whole tiles are unrolled `unrolled` times; 0 suits threads whose counts differ.
    template <int unrolled, class Begin, class Iterate, class... Arrays>
    static __device__ __forceinline__ void run(long long count, Begin begin, Iterate iterate, Arrays &...arrays)
    {
        using Each = int[];
        const unsigned rank = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
        bool stores = false;
        (void)Each{(arrays.clear(rank), stores |= Arrays::isWritten, 0)...};
        __syncthreads();
        if (count > 0) begin();
        __syncthreads();
        const auto fetchTile = [&](unsigned buffer, long long first) {
            (void)Each{(arrays.move(reads, rank, buffer, first), 0)...};
#if __CUDA_ARCH__ >= 800
            asm volatile("cp.async.commit_group;");
#endif
        };
        for (int buffer = 0; buffer < buffers - 1; buffer++) fetchTile(buffer, buffer * depth);
        unsigned buffer = 0;
        for (long long first = 0;; first += depth, buffer = (buffer + 1) % buffers) {
#if __CUDA_ARCH__ >= 800
            asm volatile("cp.async.wait_group %0;" ::"n"(buffers - 2) : "memory");
#endif
            if (!__syncthreads_or(first < count)) return;
            fetchTile((buffer + buffers - 1) % buffers, first + (buffers - 1) * depth);
            if (unrolled > 0 && count - first >= depth) {
                #pragma unroll(unrolled > 0 ? unrolled : 1)
                for (int row = 0; row < depth; row++) iterate(buffer * depth + row);
            } else if (first < count) {
                const int rows = count - first < depth ? (int)(count - first) : depth;
                #pragma unroll(unrolled > 0 ? 1 : 8)
                for (int row = 0; row < rows; row++) iterate(buffer * depth + row);
            }
            if (stores) {
                __syncthreads();
                (void)Each{(arrays.move(writes, rank, buffer, first), 0)...};
            }
        }
    }
};)cuda";

} // namespace heddle
