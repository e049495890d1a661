// Many tridiagonal systems by the Thomas algorithm, a thread a system.
// args: 16384 | 12001 | 37
#include "harness.h"

__global__ void thomas(const double *lower, const double *diagonal, double *upper, double *rhs, int systems, int size)
{
    const int system = blockIdx.x * blockDim.x + threadIdx.x;
    if (system >= systems) return;
    const int base = system * size;

    upper[base] /= diagonal[base];
    rhs[base] /= diagonal[base];
    for (int i = 1; i < size; i++) {
        const double pivot = 1.0 / (diagonal[base + i] - lower[base + i] * upper[base + i - 1]);
        upper[base + i] *= pivot;
        rhs[base + i] = (rhs[base + i] - lower[base + i] * rhs[base + i - 1]) * pivot;
    }
    for (int i = size - 2; i >= 0; i--) rhs[base + i] -= upper[base + i] * rhs[base + i + 1];
}

int main(int argc, char **argv)
{
    const int systems = argc > 1 ? atoi(argv[1]) : 16384, size = systems % 2 ? 255 : 256, count = systems * size;
    double *lower, *diagonal, *upper, *rhs;
    cudaMalloc(&lower, count * sizeof(double));
    cudaMalloc(&diagonal, count * sizeof(double));
    cudaMalloc(&upper, count * sizeof(double));
    cudaMalloc(&rhs, count * sizeof(double));
    fill(lower, count, randomUnit);
    fill(diagonal, count, [] { return 3 + randomUnit(); });
    fill(upper, count, randomUnit);
    fill(rhs, count, randomUnit);
    thomas<<<(systems + 127) / 128, 128>>>(lower, diagonal, upper, rhs, systems, size);
    digest(rhs, count);
}
