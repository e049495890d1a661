#define THREAD (blockIdx.x * blockDim.x + threadIdx.x)
__device__ float one(float x) { return sinf(x) * x + cosf(x) * 3 - 1; }
__device__ float other(float x) { return expf(x) * x - logf(x) * 3 + 1; }

__global__ void byLane(float* data)
{
    float x = data[THREAD];
    if (threadIdx.x & 1) // expect: divergent-branch
        x = one(x);
    else
        x = other(x);
    data[THREAD] = x;
}

__global__ void thinnedOut(float* data)
{
    float x = data[THREAD];
    if (threadIdx.x % 4 == 0) // expect: divergent-branch
        x = one(x);
    data[THREAD] = x;
}

__global__ void byWarp(float* data)
{
    float x = data[THREAD];
    if (threadIdx.x / 32 & 1)
        x = one(x);
    else
        x = other(x);
    data[THREAD] = x;
}

__global__ void atTheEdge(float* data)
{
    if (THREAD < 1001)
        data[THREAD] = one(data[THREAD]);
}

__global__ void shortSides(float* data)
{
    float sign;
    if (threadIdx.x & 1)
        sign = -1;
    else
        sign = 1;
    data[THREAD] *= sign;
}
