#define THREAD ((blockIdx.x * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x)

__global__ void column(float* out)
{
    __shared__ float tile[32][32];
    tile[threadIdx.y][threadIdx.x] = THREAD;
    __syncthreads();
    out[THREAD] = tile[threadIdx.x][threadIdx.y]; // expect: bank-conflict
}

__global__ void everyOtherDouble(double* out)
{
    __shared__ double values[512];
    values[2 * threadIdx.x] = THREAD; // expect: bank-conflict
    __syncthreads();
    out[THREAD] = values[0];
}

__global__ void padded(float* out)
{
    __shared__ float tile[32][33];
    tile[threadIdx.y][threadIdx.x] = THREAD;
    __syncthreads();
    out[THREAD] = tile[threadIdx.x][threadIdx.y] + tile[0][threadIdx.y];
}

__global__ void wideElements(float4* out)
{
    __shared__ float4 values[256];
    values[threadIdx.x] = out[THREAD];
    __syncthreads();
    out[THREAD] = values[255 - threadIdx.x];
}

__global__ void mergedPair(float* out)
{
    __shared__ float values[512];
    values[threadIdx.x] = values[threadIdx.x + 256] = THREAD;
    __syncthreads();
    out[THREAD] = values[2 * threadIdx.x] + values[2 * threadIdx.x + 1];
}

void launch(float* a)
{
    column<<<1024, dim3(32, 32)>>>(a);
    everyOtherDouble<<<1024, 256>>>((double*)a);
    padded<<<1024, dim3(32, 32)>>>(a);
    wideElements<<<1024, 256>>>((float4*)a);
    mergedPair<<<1024, 256>>>(a);
}
