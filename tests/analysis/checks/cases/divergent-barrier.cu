#define THREAD (blockIdx.x * blockDim.x + threadIdx.x)
__device__ void wait() { __syncthreads(); } // expect: divergent-barrier

__global__ void underGuard(float* data, int n)
{
    if (THREAD < n) {
        __syncthreads(); // expect: divergent-barrier
        data[THREAD] = 0;
    }
}

__global__ void inHelper(const float* data)
{
    if (data[THREAD] > 0)
        wait();
}

__global__ void inUnevenLoop(int n)
{
    for (int i = threadIdx.x; i < n; i += blockDim.x)
        __syncthreads(); // expect: divergent-barrier
}

__global__ void blockWide(const int* flags, int n)
{
    if (blockIdx.x < n && flags[blockIdx.x])
        __syncthreads();
    for (int half = blockDim.x / 2; half > 0; half /= 2)
        __syncthreads();
}

__global__ void afterExit(int n)
{
    if (THREAD >= n)
        return;
    __syncthreads();
}
