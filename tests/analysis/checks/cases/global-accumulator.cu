#define THREAD (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void compound(const float* in, float* out, int n)
{
    for (int k = 0; k < n; k++)
        out[THREAD] += in[k * n + THREAD]; // expect: global-accumulator
}

__device__ void raise(float* best, float value) { *best = fmaxf(*best, value); } // expect: global-accumulator
__global__ void throughHelper(const float* in, float* out, int n)
{
    for (int k = 0; k < n; k++)
        raise(&out[THREAD], in[k * n + THREAD]);
}

__global__ void inRegister(const float* in, float* out, int n)
{
    float sum = 0;
    for (int k = 0; k < n; k++)
        sum += in[k * n + THREAD];
    out[THREAD] = sum;
}

__global__ void restricted(const float* __restrict__ in, float* __restrict__ out, int n)
{
    for (int k = 0; k < n; k++)
        out[THREAD] += in[k * n + THREAD];
}

__global__ void movingElement(const float* in, float* out, int n)
{
    for (int k = 0; k < n; k++)
        out[k * n + THREAD] += in[k * n + THREAD];
}
