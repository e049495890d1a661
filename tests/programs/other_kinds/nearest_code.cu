// For each binary descriptor, the nearest of a gallery by Hamming distance.
// args: 8192 | 6001 | 37
#include "harness.h"

__global__ void match(int *nearest, const unsigned *queries, const unsigned *gallery, int queryCount, int galleryCount, int words)
{
    int q = threadIdx.x + blockDim.x * blockIdx.x;
    if (q >= queryCount) return;

    int best = -1, bestDistance = 1 << 30;
    for (int g = 0; g < galleryCount; g++) {
        int distance = 0;
        for (int w = 0; w < words; w++) distance += __popc(queries[q * words + w] ^ gallery[g * words + w]);
        if (distance < bestDistance) {
            bestDistance = distance;
            best = g;
        }
    }
    nearest[q] = best;
}

int main(int argc, char **argv)
{
    const int count = argc > 1 ? atoi(argv[1]) : 8192, words = 8;
    unsigned *queries, *gallery;
    int *nearest;
    cudaMalloc(&queries, sizeof(unsigned) * count * words);
    cudaMalloc(&gallery, sizeof(unsigned) * count * words);
    cudaMalloc(&nearest, sizeof(int) * count);
    fill(queries, count * words, [] { return nextRandom() * 257; });
    fill(gallery, count * words, [] { return nextRandom() * 257; });
    match<<<(count + 511) / 512, 512>>>(nearest, queries, gallery, count, count, words);
    digest(nearest, count);
}
