// Kernels whose shared wavefronts a request are compared with the profiler's. Each is launched once.
// Between them they are also limited by warps, blocks, registers and shared memory, for the occupancy check.
#include <cstdio>

#define THREAD (blockIdx.x * blockDim.x + threadIdx.x)
#define THREADS 128

struct Point {
    float x, y, z;
};

__device__ void fill(float& value, int seed) { value = seed; }
__device__ void fill(double& value, int seed) { value = seed; }
__device__ void fill(unsigned char& value, int seed) { value = seed; }
__device__ void fill(float4& value, int seed) { value = make_float4(seed, seed + 1, seed + 2, seed + 3); }

// Thread t stores element t * Stride, and loads element t / Group * Stride of the next warp.
template <class T, int Stride, int Group>
__global__ void exchange(T* out)
{
    __shared__ T buffer[THREADS * Stride];
    T value;
    fill(value, THREAD);
    buffer[threadIdx.x * Stride] = value;
    __syncthreads();
    out[THREAD] = buffer[(threadIdx.x + 32) % THREADS / Group * Stride];
}

template <int Padding>
__global__ void transposeTiled(const float* in, float* out, int n)
{
    __shared__ float tile[32][32 + Padding];
    for (int row = threadIdx.y; row < 32; row += 8)
        tile[row][threadIdx.x] = in[(blockIdx.y * 32 + row) * n + blockIdx.x * 32 + threadIdx.x];
    __syncthreads();
    for (int row = 0; row < 32; row += 8)
        out[(blockIdx.x * 32 + threadIdx.y + row) * n + blockIdx.y * 32 + threadIdx.x] = tile[threadIdx.x][threadIdx.y + row];
}

template <int Tile>
__global__ void multiplyTiled(const float* a, const float* b, float* c, int n)
{
    __shared__ float left[Tile][Tile], right[Tile][Tile];
    int tx = threadIdx.x, ty = threadIdx.y;
    int row = blockIdx.y * Tile + ty, column = blockIdx.x * Tile + tx;
    float sum = 0;
    for (int start = 0; start < n; start += Tile) {
        left[ty][tx] = a[row * n + start + tx];
        right[ty][tx] = b[(start + ty) * n + column];
        __syncthreads();
        for (int k = 0; k < Tile; k++)
            sum += left[ty][k] * right[k][tx];
        __syncthreads();
    }
    c[row * n + column] = sum;
}

template <int Padding>
__global__ void rowProducts(const float* a, float* c)
{
    __shared__ float rows[32][32 + Padding];
    rows[threadIdx.y][threadIdx.x] = a[threadIdx.y * 32 + threadIdx.x];
    __syncthreads();
    float sum = 0;
    for (int k = 0; k < 32; k++)
        sum += rows[threadIdx.y][k] * rows[threadIdx.x][k];
    c[(blockIdx.x * 32 + threadIdx.y) * 32 + threadIdx.x] = sum;
}

__global__ void reduceSequential(const float* in, float* out)
{
    extern __shared__ float partial[];
    partial[threadIdx.x] = in[THREAD];
    __syncthreads();
    for (int half = blockDim.x / 2; half > 0; half >>= 1) {
        if (threadIdx.x < half)
            partial[threadIdx.x] += partial[threadIdx.x + half];
        __syncthreads();
    }
    if (threadIdx.x == 0)
        out[blockIdx.x] = partial[0];
}

__global__ void reduceInterleaved(const float* in, float* out)
{
    __shared__ float partial[256];
    partial[threadIdx.x] = in[THREAD];
    __syncthreads();
    for (int gap = 1; gap < blockDim.x; gap *= 2) {
        int index = 2 * gap * threadIdx.x;
        if (index < blockDim.x)
            partial[index] += partial[index + gap];
        __syncthreads();
    }
    if (threadIdx.x == 0)
        out[blockIdx.x] = partial[0];
}

__global__ void slidingWindow(const float* in, float* out)
{
    __shared__ float window[THREADS + 6];
    window[threadIdx.x] = in[THREAD];
    if (threadIdx.x < 6)
        window[THREADS + threadIdx.x] = in[THREAD + THREADS];
    __syncthreads();
    float sum = 0;
    for (int k = 0; k < 7; k++)
        sum += window[threadIdx.x + k];
    out[THREAD] = sum;
}

__global__ void adjacentPairs(float* out)
{
    __shared__ float values[2 * THREADS];
    values[threadIdx.x] = THREAD;
    values[threadIdx.x + THREADS] = blockIdx.x;
    __syncthreads();
    out[THREAD] = values[2 * threadIdx.x] * values[2 * threadIdx.x + 1];
}

__global__ void sharedStructs(float* out)
{
    __shared__ Point points[THREADS];
    points[threadIdx.x] = {float(THREAD), 1.0f, float(blockIdx.x)};
    __syncthreads();
    const Point& other = points[THREADS - 1 - threadIdx.x];
    out[THREAD] = other.x + other.y * other.z;
}

__global__ void broadcastWalk(const float* in, float* out, int count)
{
    __shared__ float table[THREADS];
    table[threadIdx.x] = in[threadIdx.x];
    __syncthreads();
    float sum = THREAD;
    for (int k = 0; k < count; k++)
        sum = sum * 0.5f + table[k];
    out[THREAD] = sum;
}

__global__ void swizzled(float* out)
{
    __shared__ float tile[32 * 32];
    tile[threadIdx.y * 32 + (threadIdx.x ^ threadIdx.y)] = blockIdx.x + threadIdx.x;
    __syncthreads();
    out[(blockIdx.x * 32 + threadIdx.y) * 32 + threadIdx.x] = tile[threadIdx.x * 32 + (threadIdx.x ^ threadIdx.y)];
}

__global__ void manyRegisters(const float* in, float* out, int rounds)
{
    float state[96];
#pragma unroll
    for (int k = 0; k < 96; k++)
        state[k] = in[k * 1024 + THREAD];
    for (int round = 0; round < rounds; round++) {
#pragma unroll
        for (int k = 0; k < 96; k++)
            state[k] = state[k] * state[(k + 1) % 96] + 1.0f;
    }
#pragma unroll
    for (int k = 0; k < 96; k++)
        out[k * 1024 + THREAD] = state[k];
}

// Its index is data, so the prediction must be "unknown".
__global__ void lookUp(const int* keys, float* out)
{
    __shared__ float table[THREADS];
    table[threadIdx.x] = THREAD;
    __syncthreads();
    out[THREAD] = table[keys[THREAD]];
}

int main()
{
    const size_t bytes = 16 << 20;
    float *a, *b, *c;
    cudaMalloc(&a, bytes);
    cudaMalloc(&b, bytes);
    cudaMalloc(&c, bytes);
    cudaMemset(a, 0, bytes);
    cudaMemset(b, 0, bytes);

    // The counter also takes in cycles that global traffic steals from the banks, so few blocks run at once.
    const int blocks = 64;
    exchange<float, 1, 1><<<blocks, THREADS>>>(c);
    exchange<float, 2, 1><<<blocks, THREADS>>>(c);
    exchange<float, 3, 1><<<blocks, THREADS>>>(c);
    exchange<float, 32, 1><<<blocks, THREADS>>>(c);
    exchange<float, 64, 8><<<blocks, THREADS>>>(c);
    exchange<float, 1, 32><<<blocks, THREADS>>>(c);
    exchange<unsigned char, 1, 1><<<blocks, THREADS>>>((unsigned char*)c);
    exchange<double, 1, 1><<<blocks, THREADS>>>((double*)c);
    exchange<double, 2, 1><<<blocks, THREADS>>>((double*)c);
    exchange<double, 1, 2><<<blocks, THREADS>>>((double*)c);
    exchange<double, 1, 32><<<blocks, THREADS>>>((double*)c);
    exchange<float4, 1, 1><<<blocks, THREADS>>>((float4*)c);
    exchange<float4, 2, 1><<<blocks, THREADS>>>((float4*)c);
    exchange<float4, 1, 4><<<blocks, THREADS>>>((float4*)c);
    exchange<float4, 1, 32><<<blocks, THREADS>>>((float4*)c);
    transposeTiled<0><<<dim3(8, 8), dim3(32, 8)>>>(a, c, 256);
    transposeTiled<1><<<dim3(8, 8), dim3(32, 8)>>>(a, c, 256);
    multiplyTiled<16><<<dim3(8, 8), dim3(16, 16)>>>(a, b, c, 128);
    multiplyTiled<32><<<dim3(8, 8), dim3(32, 32)>>>(a, b, c, 256);
    rowProducts<0><<<blocks, dim3(32, 32)>>>(a, c);
    rowProducts<1><<<blocks, dim3(32, 32)>>>(a, c);
    reduceSequential<<<blocks, 256, 256 * sizeof(float)>>>(a, c);
    reduceInterleaved<<<blocks, 256>>>(a, c);
    slidingWindow<<<blocks, THREADS>>>(a, c);
    adjacentPairs<<<blocks, THREADS>>>(c);
    sharedStructs<<<blocks, THREADS>>>(c);
    broadcastWalk<<<blocks, THREADS>>>(a, c, THREADS);
    swizzled<<<blocks, dim3(32, 32)>>>(c);
    manyRegisters<<<8, THREADS>>>(a, c, 3);
    lookUp<<<blocks, THREADS>>>((const int*)b, c);

    const cudaError_t status = cudaDeviceSynchronize();
    if (status != cudaSuccess)
        fprintf(stderr, "%s\n", cudaGetErrorString(status));
    return status != cudaSuccess;
}
