// The many ways to declare and launch a kernel.
// args: 37 | 1 | 70
#include <cstdio>
#include <cstdlib>
#include <vector>

#define THREAD (threadIdx.x + blockDim.x * blockIdx.x)
#define AT(i, j) ((i) * n + (j))
#define WIDTH 8

struct Image { float *pixels; const float *gains; int n; };
__constant__ float weights[4];

__global__ void defined_last(float *out, const float *in, int n);

namespace outer {
namespace {
static __global__ void __launch_bounds__(64) hidden(float *out, const float *in, int n, float gain = 3)
{
    for (size_t i = THREAD; i < n; i += blockDim.x * gridDim.x) out[i] += in[i] / gain;
}
} // namespace
} // namespace outer

extern "C" {
__global__ void plain_c(float *out, const float *in, int n) { if (THREAD < n) out[THREAD] -= in[THREAD]; }
}

__global__ void overloaded(float *out, int n) { if (THREAD < n) out[THREAD] += 1; }
__global__ void overloaded(int *out, int n) { if (THREAD < n) out[THREAD] ^= THREAD; }

template <class T, int Count>
__global__ void repeated(T *out, const T *in, int n)
{
    int i = THREAD;
    if (i < n)
        for (int k = 0; k < Count; k++) out[i] += in[(i + k) % n];
}

__device__ int position() { return blockIdx.x * blockDim.x + threadIdx.x; }

__global__ void through_struct(Image image)
{
    if (position() < image.n) image.pixels[position()] /= image.gains[position()] + weights[position() % 4];
}

__global__ void volume(float *out, const float *in, int n)
{
    int x = blockIdx.x * WIDTH + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y, z = blockIdx.z;
    if (x < n && y < n) out[z * n * n + AT(x, y)] += in[AT(y, x)] + gridDim.z + threadIdx.y;
}

__global__ void only_rows(int *out, int n)
{
    if (blockIdx.y * blockDim.y + threadIdx.y < n) out[AT(0, blockIdx.y * blockDim.y + threadIdx.y)] += blockDim.y;
}

// Every thread counts, also those that differ only on an axis that it ignores.
__global__ void ignores_an_axis(int *total)
{
    atomicAdd(total, threadIdx.x);
}

template <class T> void repeat(T *out, const T *in, int n)
{
    repeated<T, 3><<<(n + 31) / 32, 32>>>(out, in, n);
}

static unsigned long long bits = 14695981039346656037ULL;

template <class T> T *upload(size_t count)
{
    static unsigned state = 1;
    std::vector<T> values(count);
    for (T &value : values) value = T(((state = state * 1664525u + 1013904223u) >> 12) % 9973 + 1) / T(7);
    T *device = nullptr;
    cudaMalloc(&device, count * sizeof(T));
    cudaMemcpy(device, values.data(), count * sizeof(T), cudaMemcpyHostToDevice);
    return device;
}

template <class T> void digest(const T *device, size_t count)
{
    std::vector<unsigned char> bytes(count * sizeof(T));
    if (cudaGetLastError() != cudaSuccess) exit(1);
    if (cudaMemcpy(bytes.data(), device, bytes.size(), cudaMemcpyDeviceToHost) != cudaSuccess) exit(1);
    for (unsigned char byte : bytes) bits = (bits ^ byte) * 1099511628211ULL;
    printf("bits %016llx\n", bits);
}

int main(int argc, char **argv)
{
    const int n = atoi(argv[1]), blocks = (n + 31) / 32;
    float *out = upload<float>(3 * n * n), *in = upload<float>(n * n + 4);
    int *counts = upload<int>(n), *more = upload<int>(n);
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    const float table[4] = {1, 2, 3, 4};
    cudaMemcpyToSymbol(weights, table, sizeof table);

    defined_last << <blocks, 32 >> > (out, in, n);
    outer::hidden<<<1, 8, 0, stream>>>(out, in, n);
    plain_c<<<blocks, 32, 0>>>(out, in, n);
    overloaded<<<blocks, 32>>>(out, n);
    overloaded<<<blocks, 32>>>(counts, n);
    repeat(out, in, n);
    repeat(counts, more, n);
    repeated<float, 2><<<blocks, // one for each 32
                         32>>>(out, out + n, n);
    through_struct<<<blocks, 32>>>(Image{out, in, n});
    volume<<<dim3((n + WIDTH - 1) / WIDTH, (n + 2) / 3, 3), dim3(WIDTH, 3)>>>(out, in, n);
    only_rows<<<dim3(1, n), dim3(1, 5)>>>(counts, n);
    ignores_an_axis<<<2, dim3(4, n % 5 + 1)>>>(counts);
    digest(out, 3 * n * n);
    digest(counts, n);
}

__global__ void defined_last(float *out, const float *in, int n)
{
    int i = THREAD;
    if (i < n) out[i] += in[i];
}
