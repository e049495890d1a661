// Lesson: bank conflicts.
//
// Shared memory has 32 banks, and consecutive 4-byte words lie in consecutive banks. A bank serves one word at a
// time. A row of this tile is 32 words long, so a whole column lies in one bank, and a warp that reads a column
// takes 32 turns.
//
// Try: declare the tile as [TILE][TILE + 1]. Each row then begins one bank further on.
#include <cstdio>
#include <cstdlib>
#include <vector>

#define TILE 32
#define ROWS_AT_ONCE 8

// The tile lets both the loads and the stores of global memory run along rows.
__global__ void transpose(const float* matrix, float* transposed, int n)
{
    __shared__ float tile[TILE][TILE];
    int left = blockIdx.x * TILE;
    int top = blockIdx.y * TILE;

    for (int row = threadIdx.y; row < TILE; row += ROWS_AT_ONCE) {
        if (top + row < n && left + threadIdx.x < n)
            tile[row][threadIdx.x] = matrix[(top + row) * n + left + threadIdx.x];
    }
    __syncthreads();
    for (int row = threadIdx.y; row < TILE; row += ROWS_AT_ONCE) {
        if (left + row < n && top + threadIdx.x < n)
            transposed[(left + row) * n + top + threadIdx.x] = tile[threadIdx.x][row]; // expect: bank-conflict
    }
}

int main(int argc, char** argv)
{
    const int n = argc > 1 ? atoi(argv[1]) : 4096;
    std::vector<float> matrix(size_t(n) * n);
    std::vector<float> transposed(size_t(n) * n);
    for (size_t i = 0; i < matrix.size(); i++)
        matrix[i] = float(i * 37 % 251) / 251;

    float* deviceMatrix;
    cudaMalloc(&deviceMatrix, matrix.size() * sizeof(float));
    cudaMemcpy(deviceMatrix, matrix.data(), matrix.size() * sizeof(float), cudaMemcpyHostToDevice);
    float* deviceTransposed;
    cudaMalloc(&deviceTransposed, transposed.size() * sizeof(float));

    const int tiles = (n + TILE - 1) / TILE;
    transpose<<<dim3(tiles, tiles), dim3(TILE, ROWS_AT_ONCE)>>>(deviceMatrix, deviceTransposed, n);

    cudaMemcpy(transposed.data(), deviceTransposed, transposed.size() * sizeof(float), cudaMemcpyDeviceToHost);
    if (cudaError_t error = cudaGetLastError()) {
        fprintf(stderr, "%s\n", cudaGetErrorString(error));
        return 1;
    }
    double checksum = 0;
    for (size_t i = 0; i < transposed.size(); i++)
        checksum += double(transposed[i]) * (i % 101 + 1);
    printf("checksum %.17g\n", checksum);

    cudaFree(deviceMatrix);
    cudaFree(deviceTransposed);
    return 0;
}

// args: 4096 | 1201 | 64 | 37
