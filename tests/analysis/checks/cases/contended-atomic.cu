#define THREAD (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void sum(const float* in, float* total) { atomicAdd(total, in[THREAD]); } // expect: contended-atomic
__global__ void count(const unsigned char* in, int* bins) { atomicAdd(&bins[in[THREAD]], 1); } // expect: contended-atomic
__global__ void hashed(const unsigned* in, int* bins) { atomicAdd(bins + in[THREAD] % 10, 1); } // expect: contended-atomic

__global__ void ownElement(const float* in, float* out) { atomicAdd(&out[THREAD], in[THREAD]); }
__global__ void unknownBins(const int* in, int* bins) { atomicAdd(&bins[in[THREAD]], 1); }
__global__ void oncePerWarp(const float* in, float* total)
{
    float value = in[THREAD];
    for (int distance = 16; distance > 0; distance /= 2)
        value += __shfl_down_sync(~0u, value, distance);
    if (threadIdx.x % 32 == 0)
        atomicAdd(total, value);
}

__global__ void privatised(const unsigned char* in, int* bins)
{
    __shared__ int own[256];
    own[threadIdx.x] = 0;
    __syncthreads();
    atomicAdd(&own[in[THREAD]], 1);
    __syncthreads();
    atomicAdd(&bins[threadIdx.x], own[threadIdx.x]);
}

void launch(float* a, int* b)
{
    sum<<<4096, 256>>>(a, a);
    count<<<4096, 256>>>((unsigned char*)a, b);
    hashed<<<4096, 256>>>((unsigned*)a, b);
    ownElement<<<4096, 256>>>(a, a);
    unknownBins<<<4096, 256>>>(b, b);
    oncePerWarp<<<4096, 256>>>(a, a);
    privatised<<<4096, 256>>>((unsigned char*)a, b);
}
