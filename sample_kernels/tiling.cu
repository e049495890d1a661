// Lesson: tiling.
//
// The accesses of this matrix product are coalesced and its sum is in a register, yet it spends its time loading.
// The 16 threads in a row of the block all load the same row of `a`, and the 16 in a column the same column of `b`.
// A block can load each 16x16 tile once, one element a thread, and then read it from shared memory.
//
// Try: step through k a tile at a time, with a __syncthreads() after filling the tiles and one after using them.
#include <cstdio>
#include <cstdlib>
#include <vector>

#define TILE 16

__global__ void multiply(const float* a, const float* b, float* product, int n)
{
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= n || column >= n)
        return;

    float sum = 0.0f;
    for (int k = 0; k < n; k++)
        sum += a[row * n + k] * b[k * n + column]; // expect: missed-reuse
    product[row * n + column] = sum;
}

int main(int argc, char** argv)
{
    const int n = argc > 1 ? atoi(argv[1]) : 1024;
    std::vector<float> a(size_t(n) * n);
    std::vector<float> b(size_t(n) * n);
    std::vector<float> product(size_t(n) * n);
    for (size_t i = 0; i < a.size(); i++)
        a[i] = float(i * 37 % 251) / 251;
    for (size_t i = 0; i < b.size(); i++)
        b[i] = float(i * 53 % 241) / 241;

    float* deviceA;
    cudaMalloc(&deviceA, a.size() * sizeof(float));
    cudaMemcpy(deviceA, a.data(), a.size() * sizeof(float), cudaMemcpyHostToDevice);
    float* deviceB;
    cudaMalloc(&deviceB, b.size() * sizeof(float));
    cudaMemcpy(deviceB, b.data(), b.size() * sizeof(float), cudaMemcpyHostToDevice);
    float* deviceProduct;
    cudaMalloc(&deviceProduct, product.size() * sizeof(float));

    const int tiles = (n + TILE - 1) / TILE;
    multiply<<<dim3(tiles, tiles), dim3(TILE, TILE)>>>(deviceA, deviceB, deviceProduct, n);

    cudaMemcpy(product.data(), deviceProduct, product.size() * sizeof(float), cudaMemcpyDeviceToHost);
    if (cudaError_t error = cudaGetLastError()) {
        fprintf(stderr, "%s\n", cudaGetErrorString(error));
        return 1;
    }
    double checksum = 0;
    for (size_t i = 0; i < product.size(); i++)
        checksum += double(product[i]) * (i % 101 + 1);
    printf("checksum %.17g\n", checksum);

    cudaFree(deviceA);
    cudaFree(deviceB);
    cudaFree(deviceProduct);
    return 0;
}

// args: 1024 | 1201 | 64 | 37
