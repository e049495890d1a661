#define THREAD (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void sum(const float* in, float* total) { *total += in[THREAD]; } // expect: write-race
__global__ void counter(int* count) { count[0] = count[0] + 1; } // expect: write-race
__global__ void pairs(const float* in, float* out) { out[THREAD / 2] = in[THREAD]; } // expect: write-race
__global__ void forgetsBlock(const float* in, float* out) { out[threadIdx.x] = in[THREAD]; } // expect: write-race
__global__ void forgetsRow(float* out) { out[THREAD] = threadIdx.y; } // expect: write-race

__global__ void sameValue(int* flag) { *flag = 1; }
__global__ void ifFound(const int* in, int* where)
{
    if (in[THREAD] == 42)
        *where = THREAD;
}
__global__ void oneThread(const float* in, float* out)
{
    if (threadIdx.x == 0)
        out[blockIdx.x] += in[blockIdx.x];
}
__global__ void oneBlock(float* out) { out[threadIdx.x] += 1; }
__global__ void scattered(const int* at, float* out) { out[at[THREAD]] = THREAD; }
__global__ void guardedRows(float* out, int n)
{
    if (THREAD < n)
        out[blockIdx.y * n + THREAD] = THREAD;
}

void launch(float* a, float* b, int* c)
{
    sum<<<1024, 256>>>(a, b);
    counter<<<1024, 256>>>(c);
    pairs<<<1024, 256>>>(a, b);
    forgetsBlock<<<1024, 256>>>(a, b);
    forgetsRow<<<1024, dim3(64, 4)>>>(a);
    sameValue<<<1024, 256>>>(c);
    ifFound<<<1024, 256>>>(c, c);
    oneThread<<<1024, 256>>>(a, b);
    oneBlock<<<1, 256>>>(a);
    scattered<<<1024, 256>>>(c, a);
    guardedRows<<<dim3(1, 4), 64>>>(a, 40);
}
