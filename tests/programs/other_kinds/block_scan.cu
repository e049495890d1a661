// Prefix sums within sections of an array, by doubling in shared memory.
// args: 16777216 | 12000017 | 1037
#include "harness.h"

#define SECTION 1024

__global__ void scanSections(const int *in, int *out, int *totals, int length)
{
    __shared__ int sums[SECTION];
    int t = threadIdx.x;
    int g = blockIdx.x * SECTION + t;
    if (g < length)
        sums[t] = in[g];
    else
        sums[t] = 0;

    for (int stride = 1; stride < SECTION; stride <<= 1) {
        __syncthreads();
        int addend = t >= stride ? sums[t - stride] : 0;
        __syncthreads();
        sums[t] += addend;
    }
    if (g < length) out[g] = sums[t];
    if (t == SECTION - 1) totals[blockIdx.x] = sums[t];
}

int main(int argc, char **argv)
{
    const int length = argc > 1 ? atoi(argv[1]) : 1 << 24, sections = (length + SECTION - 1) / SECTION;
    int *in, *out, *totals;
    cudaMalloc(&in, length * sizeof(int));
    cudaMalloc(&out, length * sizeof(int));
    cudaMalloc(&totals, sections * sizeof(int));
    fill(in, length, [] { return nextRandom() % 100; });
    scanSections<<<sections, SECTION>>>(in, out, totals, length);
    digest(out, length);
    digest(totals, sections);
}
