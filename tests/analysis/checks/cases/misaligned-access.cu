#define THREAD (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void shifted(const float* in, float* out) { out[THREAD] = in[THREAD + 1]; } // expect: misaligned-access
__global__ void shiftedByHost(float* out) { out[THREAD] = 1; } // expect: misaligned-access
__global__ void oddRows(float* out, int n) { out[blockIdx.y * n + THREAD] = 1; } // expect: misaligned-access

__global__ void shiftedBySector(const float* in, float* out) { out[THREAD] = in[THREAD + 8]; }
__global__ void stencil(const float* in, float* out) { out[THREAD] = in[THREAD] + in[THREAD + 1]; }
__global__ void neverLaunched(const float* in, float* out, int shift) { out[THREAD] = in[THREAD + shift + 1]; }

void launch(float* a, float* b)
{
    shifted<<<1024, 256>>>(a, b);
    shiftedByHost<<<1024, 256>>>(&a[3]);
    oddRows<<<dim3(4, 1000), 256>>>(a, 1025);
    shiftedBySector<<<1024, 256>>>(a, b);
    stencil<<<1024, 256>>>(a, b);
}
