// Kernels whose global sectors a request are compared with the profiler's. Each is launched once.
#include <cstdio>

#define THREAD (blockIdx.x * blockDim.x + threadIdx.x)
#define AT(row, column, pitch) ((row) * (pitch) + (column))

struct Particle {
    float x, y, z, mass, charge;
};

struct Image {
    const float* pixels;
    int width, height, pitch;
};

__global__ void copyFloats(const float* in, float* out, int n)
{
    int i = THREAD;
    if (i < n)
        out[i] = in[i];
}

template <int Stride>
__global__ void gather(const float* in, float* out)
{
    out[THREAD] = in[THREAD * Stride];
}

__global__ void scatter(const float* in, float* out, int stride)
{
    out[THREAD * stride] = in[THREAD];
}

__global__ void shifted(const float* in, float* out, int shift)
{
    out[THREAD] = in[THREAD + shift];
}

__global__ void offsetByHost(const float* in, float* out)
{
    out[THREAD] = 2 * in[THREAD];
}

__global__ void reversed(const float* in, float* out, int n)
{
    int i = THREAD;
    if (i < n)
        out[i] = in[n - 1 - i];
}

template <class T>
__global__ void copyAs(const T* in, T* out)
{
    out[THREAD] = in[THREAD];
}

__global__ void castToVector(const float* in, float* out)
{
    float2 pair = reinterpret_cast<const float2*>(in)[THREAD];
    out[THREAD] = pair.x + pair.y;
}

__global__ void vectorMembers(const float4* in, float* out)
{
    out[THREAD] = in[THREAD].x * in[THREAD].y + in[THREAD].z * in[THREAD].w;
}

__global__ void structMembers(const Particle* particles, float* energy, int n)
{
    int i = THREAD;
    if (i >= n)
        return;
    const Particle& p = particles[i];
    energy[i] = p.mass * (p.x * p.x + p.y * p.y);
}

__global__ void scaleByBlock(const float* in, const float* factors, float* out)
{
    out[THREAD] = in[THREAD] * factors[blockIdx.x];
}

__global__ void everyOtherThread(const float* in, float* out)
{
    if (threadIdx.x % 2 == 0)
        out[THREAD] = in[THREAD];
}

__global__ void firstLanes(const float* in, float* out)
{
    if (threadIdx.x < 40)
        out[THREAD] = in[THREAD];
}

__global__ void partialWarps(const float* in, float* out)
{
    out[THREAD] = in[THREAD];
}

__global__ void upsample(const float* in, float* out)
{
    out[THREAD] = in[THREAD / 4];
}

__global__ void flatTranspose(const float* in, float* out, int rows, int columns)
{
    int i = THREAD;
    if (i < rows * columns)
        out[(i % columns) * rows + i / columns] = in[i];
}

__global__ void gridStride(const double* in, double* out, size_t n)
{
    for (size_t i = THREAD; i < n; i += size_t(gridDim.x) * blockDim.x)
        out[i] += 0.5 * in[i];
}

__global__ void chunkPerThread(const float* in, float* out, int chunk)
{
    const float* p = in + THREAD * chunk;
    float sum = 0;
    for (const float* end = p + chunk; p != end; ++p)
        sum += *p;
    out[THREAD] = sum;
}

template <int Width>
__global__ void copyRows(const float* in, float* out, int rows, int columns)
{
    int column = blockIdx.x * Width + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row < rows && column < columns)
        out[AT(row, column, columns)] = in[AT(row, column, columns)];
}

__global__ void transposeNaive(const float* in, float* out, int n)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    out[AT(x, y, n)] = in[AT(y, x, n)];
}

__global__ void stencil5(const float* in, float* out, int n)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x > 0 && y > 0 && x < n - 1 && y < n - 1)
        out[AT(y, x, n)] = in[AT(y, x - 1, n)] + in[AT(y, x + 1, n)] + in[AT(y - 1, x, n)] + in[AT(y + 1, x, n)];
}

__device__ float pixelAt(const Image& image, int x, int y)
{
    return image.pixels[min(max(y, 0), image.height - 1) * image.pitch + min(max(x, 0), image.width - 1)];
}

__global__ void boxBlur(Image image, float* out)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    float sum = 0;
    for (int dy = -2; dy <= 2; dy++)
        for (int dx = -2; dx <= 2; dx++)
            sum += pixelAt(image, x + dx, y + dy);
    out[y * image.width + x] = sum;
}

__global__ void volume(const float* in, float* out, int nx, int ny)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    int z = blockIdx.z * blockDim.z + threadIdx.z;
    out[(z * ny + y) * nx + x] = in[(x * ny + y) * nx + z];
}

__global__ void multiply(const float* a, const float* b, float* c, int n)
{
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= n || column >= n)
        return;
    float sum = 0;
    for (int k = 0; k < n; k++)
        sum += a[row * n + k] * b[k * n + column];
    c[row * n + column] = sum;
}

__global__ void multiplyInPlace(const float* a, const float* b, float* c, int n)
{
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    c[row * n + column] *= 0.5f;
    for (int k = 0; k < n; k++)
        c[row * n + column] += a[row * n + k] * b[k * n + column];
}

__global__ void rowSums(const float* __restrict__ matrix, const float* __restrict__ x, float* __restrict__ y, int n)
{
    int row = THREAD;
    for (int k = 0; k < n; k++)
        y[row] += matrix[row * n + k] * x[k];
}

__global__ void lowerTriangle(const double* matrix, double* out, int n)
{
    int column = THREAD;
    double sum = 0;
    for (int row = 0; row <= column; row++)
        sum += matrix[row * n + column];
    out[column] = sum;
}

__global__ void invariantLoads(const Particle* particles, float* out, int n)
{
    int i = THREAD;
    float sum = 0;
    for (int j = 0; j < n; j++)
        sum += fabsf(particles[j].x - particles[i].x) + fabsf(particles[j].y - particles[i].y);
    out[i] = sum;
}

__global__ void repeatedLoads(const float* a, const float* b, float* out)
{
    int i = THREAD;
    out[i] = a[8 * i] * a[8 * i] + a[8 * i] * __ldg(b + i);
}

__global__ void warpPerRow(const float* matrix, float* out, int columns)
{
    int row = THREAD / 32, lane = threadIdx.x % 32;
    float sum = 0;
    for (int column = lane; column < columns; column += 32)
        sum += matrix[row * columns + column];
    for (int distance = 16; distance > 0; distance /= 2)
        sum += __shfl_down_sync(~0u, sum, distance);
    if (lane == 0)
        out[row] = sum;
}

// The indices of these two are data, so their prediction must be "unknown".
__global__ void indirectGather(const float* in, const int* index, float* out)
{
    out[THREAD] = in[index[THREAD]];
}

__global__ void indirectScatter(const float* in, const int* index, float* out)
{
    out[index[THREAD] + THREAD] = in[THREAD];
}

int main()
{
    const size_t bytes = 64 << 20;
    float *a, *b, *c;
    cudaMalloc(&a, bytes);
    cudaMalloc(&b, bytes);
    cudaMalloc(&c, bytes);
    cudaMemset(a, 0, bytes);
    cudaMemset(b, 0, bytes);
    cudaMemset(c, 0, bytes);

    const int blocks = 512, threads = 256, n = blocks * threads;
    copyFloats<<<blocks, threads>>>(a, c, n - 77);
    gather<2><<<blocks, threads>>>(a, c);
    gather<3><<<blocks, threads>>>(a, c);
    gather<32><<<blocks, threads>>>(a, c);
    scatter<<<blocks, threads>>>(a, c, 5);
    shifted<<<blocks, threads>>>(a, c, 3);
    offsetByHost<<<blocks, threads>>>(a + 1, c + 8);
    reversed<<<blocks, threads>>>(a, c, n - 5);
    copyAs<<<blocks, threads>>>((const char*)a, (char*)c);
    copyAs<<<blocks, threads>>>((const short*)a, (short*)c);
    copyAs<<<blocks, threads>>>((const double*)a, (double*)c);
    copyAs<<<blocks, threads>>>((const float3*)a, (float3*)c);
    copyAs<<<blocks, threads>>>((const float4*)a, (float4*)c);
    castToVector<<<blocks, threads>>>(a, c);
    vectorMembers<<<blocks, threads>>>((const float4*)a, c);
    structMembers<<<blocks, threads>>>((const Particle*)a, c, n);
    scaleByBlock<<<blocks, threads>>>(a, b, c);
    everyOtherThread<<<blocks, threads>>>(a, c);
    firstLanes<<<blocks, threads>>>(a, c);
    partialWarps<<<blocks, 50>>>(a, c);
    upsample<<<blocks, threads>>>(a, c);
    flatTranspose<<<blocks, threads>>>(a, c, 10000, 12);
    gridStride<<<100, threads>>>((const double*)a, (double*)c, 1000003);
    chunkPerThread<<<64, threads>>>(a, c, 6);
    copyRows<4><<<dim3(128, 16), dim3(4, 32)>>>(a, c, 512, 512);
    copyRows<16><<<dim3(63, 32), dim3(16, 16)>>>(a, c, 500, 1001);
    copyRows<32><<<dim3(32, 64), dim3(32, 8)>>>(a, c, 512, 1002);
    transposeNaive<<<dim3(32, 32), dim3(16, 16)>>>(a, c, 512);
    stencil5<<<dim3(32, 128), dim3(32, 8)>>>(a, c, 1024);
    boxBlur<<<dim3(40, 30), dim3(16, 16)>>>(Image{a, 640, 480, 704}, c);
    volume<<<dim3(8, 16, 16), dim3(8, 4, 4)>>>(a, c, 64, 64);
    multiply<<<dim3(19, 19), dim3(16, 16)>>>(a, b, c, 301);
    multiplyInPlace<<<dim3(8, 32), dim3(32, 8)>>>(a, b, c, 256);
    rowSums<<<4, threads>>>(a, b, c, 1024);
    lowerTriangle<<<8, 128>>>((const double*)a, (double*)c, 1024);
    invariantLoads<<<16, threads>>>((const Particle*)a, c, 200);
    repeatedLoads<<<blocks, threads>>>(a, b, c);
    warpPerRow<<<blocks, threads>>>(a, c, 300);
    indirectGather<<<blocks, threads>>>(a, (const int*)b, c);
    indirectScatter<<<blocks, threads>>>(a, (const int*)b, c);

    const cudaError_t status = cudaDeviceSynchronize();
    if (status != cudaSuccess)
        fprintf(stderr, "%s\n", cudaGetErrorString(status));
    return status != cudaSuccess;
}
