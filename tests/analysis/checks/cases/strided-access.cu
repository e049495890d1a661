#define THREAD (blockIdx.x * blockDim.x + threadIdx.x)
struct Body { float x, y, z, mass, charge; };

__global__ void byColumns(float* out, int n) { out[THREAD * n] = 1; } // expect: strided-access
__global__ void oneMember(const Body* bodies, float* out) { out[THREAD] = bodies[THREAD].mass; } // expect: strided-access
__global__ void narrowBlock(float* out) { out[threadIdx.y * 1024 + THREAD] = 1; } // expect: strided-access
__device__ float first(const float* row) { return *row; } // expect: strided-access
__global__ void inHelper(const float* in, float* out) { out[THREAD] = first(in + 16 * THREAD); }

__global__ void contiguous(const double* in, double* out) { out[THREAD] = in[THREAD]; }
__global__ void backwards(const float* in, float* out) { out[THREAD] = in[262143 - THREAD]; }
__global__ void broadcast(const float* in, float* out) { out[THREAD] = in[blockIdx.x * 100]; }
__global__ void mergedMembers(const float2* in, float* out) { out[THREAD] = in[THREAD].x + in[THREAD].y; }
__global__ void dataDependent(const float* in, const int* at, float* out) { out[THREAD] = in[32 * at[THREAD]]; }
__global__ void oneForEachRow(const float* in, float* out)
{
    out[threadIdx.y * 16384 + THREAD] = in[threadIdx.y * 1024];
}
__global__ void negligible(const float* in, float* out)
{
    float sum = 0;
    for (int k = 0; k < 1000; k++)
        sum += in[k * 262144 + THREAD];
    out[THREAD * 8] = sum;
}

void launch(float* a, float* b)
{
    byColumns<<<1024, 256>>>(a, 64);
    oneMember<<<1024, 256>>>((Body*)a, b);
    narrowBlock<<<256, dim3(2, 128)>>>(a);
    inHelper<<<1024, 256>>>(a, b);
    contiguous<<<1024, 256>>>((double*)a, (double*)b);
    backwards<<<1024, 256>>>(a, b);
    broadcast<<<1024, 256>>>(a, b);
    mergedMembers<<<1024, 256>>>((float2*)a, b);
    dataDependent<<<1024, 256>>>(a, (int*)a, b);
    oneForEachRow<<<1024, dim3(16, 16)>>>(a, b);
    negligible<<<1024, 256>>>(a, b);
}
