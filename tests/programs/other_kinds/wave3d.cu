// The acoustic wave equation on a periodic cube.
// args: 224 | 181 | 13
#include "harness.h"

#include <utility>

struct Grid { int nx, ny, nz; };

__device__ inline int at(Grid g, int i, int j, int k) { return (k * g.ny + j) * g.nx + i; }

__global__ void leapfrog(Grid g, float *previous, const float *current, float courant2)
{
    const int i = threadIdx.x + blockIdx.x * blockDim.x;
    const int j = threadIdx.y + blockIdx.y * blockDim.y;
    const int k = threadIdx.z + blockIdx.z * blockDim.z;
    if (i >= g.nx || j >= g.ny || k >= g.nz) return;

    const int west = (i + g.nx - 1) % g.nx, east = (i + 1) % g.nx;
    const int south = (j + g.ny - 1) % g.ny, north = (j + 1) % g.ny;
    const int below = (k + g.nz - 1) % g.nz, above = (k + 1) % g.nz;
    const float centre = current[at(g, i, j, k)];
    const float laplacian = current[at(g, west, j, k)] + current[at(g, east, j, k)] + current[at(g, i, south, k)]
        + current[at(g, i, north, k)] + current[at(g, i, j, below)] + current[at(g, i, j, above)] - 6.0f * centre;
    previous[at(g, i, j, k)] = 2.0f * centre - previous[at(g, i, j, k)] + courant2 * laplacian;
}

int main(int argc, char **argv)
{
    const int n = argc > 1 ? atoi(argv[1]) : 224;
    const Grid g{n, n, n};
    const size_t cells = (size_t)n * n * n;
    float *a, *b;
    cudaMalloc(&a, cells * sizeof(float));
    cudaMalloc(&b, cells * sizeof(float));
    fill(a, cells, randomUnit);
    fill(b, cells, randomUnit);
    const dim3 block(8, 8, 8), grid((n + 7) / 8, (n + 7) / 8, (n + 7) / 8);
    for (int step = 0; step < 10; step++) {
        leapfrog<<<grid, block>>>(g, a, b, 0.1f);
        std::swap(a, b);
    }
    digest(b, cells);
}
