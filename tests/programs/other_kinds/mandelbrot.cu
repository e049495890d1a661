// Escape times of the Mandelbrot set.
// args: 3072 | 2301 | 37
#include "harness.h"

__global__ void escape(int *counts, int side, float left, float top, float pixel, int limit)
{
    int px = blockIdx.x * blockDim.x + threadIdx.x, py = blockIdx.y * blockDim.y + threadIdx.y;
    if (px >= side || py >= side) return;
    float cr = left + px * pixel, ci = top + py * pixel, zr = 0, zi = 0;
    int count = 0;
    while (count < limit && zr * zr + zi * zi <= 4.0f) {
        float next = zr * zr - zi * zi + cr;
        zi = 2 * zr * zi + ci;
        zr = next;
        count++;
    }
    counts[py * side + px] = count;
}

int main(int argc, char **argv)
{
    const int side = argc > 1 ? atoi(argv[1]) : 3072;
    int *counts;
    cudaMalloc(&counts, sizeof(int) * side * side);
    escape<<<dim3((side + 31) / 32, (side + 31) / 32), dim3(32, 32)>>>(counts, side, -2.0f, -1.25f, 2.5f / side, 400);
    digest(counts, (size_t)side * side);
}
