#pragma once

#include <string_view>

namespace heddle {

/// The template that staged loops run on, as exports define it.
constexpr std::string_view stagingSource =
    R"cuda(// Runs a loop on tiles in shared memory. All `threads` threads of a block copy the next tiles, `depth` iterations
// each, while every thread goes through its own iterations in their order.
template <int threads, int depth, int buffers>
struct Staging {
    // dense: a walk takes neighbours. alongRows: its elements lie closer together than those of two walks.
    // bySlot: they stay together in the tile.
    enum { reads = 1, writes = 2, dense = 4, alongRows = 8, bySlot = 16 };

    // An array that the block walks through from `slots` different starts.
    template <class Element, int slots, int padding, int traits>
    struct Array {
        static constexpr bool isAlong = (traits & alongRows) != 0, isWritten = (traits & writes) != 0;
        static constexpr int perVector = sizeof(Element) == 4 || sizeof(Element) == 8 ? 16 / sizeof(Element) : 1;
        static constexpr int rowStep = traits & bySlot ? 1 : slots + padding;
        static constexpr int slotStep = traits & bySlot ? buffers * depth + perVector : 1;
        static constexpr bool mayBeWide = traits & bySlot ? depth >= perVector : !isAlong && slots >= perVector;

        __align__(16) Element tiles[traits & bySlot ? slots * slotStep : buffers * depth * rowStep];
        struct __align__(16) Walk { Element *start; long long length; } walks[slots];
        long long stride;
        bool isWide; // 16 bytes can be fetched at a time

        __device__ Element &operator()(int row, int slot) { return tiles[row * rowStep + slot * slotStep]; }

        __device__ void walk(int slot, long long length, const Element *start, const Element *second = nullptr)
        {
            walks[slot] = {const_cast<Element *>(start), length};
            if (!(traits & dense) && length > 1) stride = second - start;
        }

        __device__ void clear(int rank)
        {
            #pragma unroll 1
            for (int slot = rank; slot < slots; slot += threads) walks[slot] = {nullptr, 0};
            if (rank == 0) stride = 0, isWide = mayBeWide;
        }

        __device__ void checkWidth(int rank)
        {
            #pragma unroll 1
            for (int slot = rank; mayBeWide && slot < slots; slot += threads) {
                const int offset = isAlong ? 0 : slot % perVector;
                const Walk own = walks[slot], first = walks[slot - offset];
                const bool fits = (size_t)first.start % 16 == 0 && own.start == first.start + offset
                    && (isAlong ? own.length : stride) % perVector == 0;
                if (own.length != first.length || (own.length > 0 && !fits)) isWide = false;
            }
        }

        // Moves a tile in runs of `count` elements. Neighbouring threads take neighbouring addresses.
        template <int direction, int count>
        __device__ __forceinline__ void move(unsigned rank, unsigned buffer, long long first)
        {
            constexpr int tall = isAlong ? count : 1, wide = count / tall, columns = slots / wide;
            constexpr int spare = threads > columns ? threads / columns : 1, least = rowStep % 2 ? 32 : 8;
            constexpr int wanted = isAlong && spare < least ? least : spare;
            constexpr int lanes = wanted < depth / tall ? wanted : depth / tall, width = threads / lanes;
            const int lane = (isAlong ? rank % lanes : rank / width) * tall;
            const int own = (isAlong ? rank / lanes : rank % width) * wide;
            if (!(traits & direction) || (width > columns && own >= slots)) return;
            const long long step = traits & dense ? 1 : stride;
            Element *corner = &(*this)(buffer * depth + lane, own);
            #pragma unroll
            for (int slot = 0; slot < slots; slot += width * wide) {
                const Walk walk = walks[slot + own];
                const long long left = walk.length - (first + lane);
                const int rows = left < 0 ? 0 : left < depth ? (int)left : depth;
                Element *global = walk.start + (first + lane) * step;
                #pragma unroll
                for (int row = 0; row < depth; row += lanes * tall, global += lanes * tall * step) {
                    const int offset = row * rowStep + slot * slotStep;
                    if (row < rows && direction == reads) copy<count>(corner, offset, global);
                    if (row < rows && direction == writes) *global = corner[offset];
                }
            }
        }

        __device__ __forceinline__ void fetch(unsigned rank, unsigned buffer, long long first)
        {
            if (mayBeWide && isWide)
                move<reads, mayBeWide ? perVector : 1>(rank, buffer, first);
            else
                move<reads, 1>(rank, buffer, first);
        }

        template <int count>
        static __device__ __forceinline__ void copy(Element *corner, int offset, const Element *global)
        {
#if __CUDA_ARCH__ >= 800
            const unsigned address = (unsigned)__cvta_generic_to_shared(corner) + offset * (unsigned)sizeof(Element);
            if (count > 1)
                asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(address), "l"(global));
            else if (perVector > 1)
                asm volatile("cp.async.ca.shared.global [%0], [%1], %2;" ::"r"(address), "l"(global), "n"(16 / perVector));
            else
#endif
                for (int next = 0; next < count; next++) corner[offset + next] = global[next];
        }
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
        (void)Each{(arrays.checkWidth(rank), 0)...};
        __syncthreads();
        const auto fetchTile = [&](unsigned buffer, long long first) {
            (void)Each{(arrays.fetch(rank, buffer, first), 0)...};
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
                (void)Each{(arrays.template move<writes, 1>(rank, buffer, first), 0)...};
            }
        }
    }
};)cuda";

} // namespace heddle
