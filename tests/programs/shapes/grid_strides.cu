// Grid-stride loops that may become a thread an iteration, and others that lean on which thread runs which.
// args: 700 3 | 96 1 | 5 2 | 0 1
#include <cstdio>
#include <cstdlib>
#include <vector>

__global__ void scale(float *y, const float *x, size_t n)
{
    const size_t stride = size_t(gridDim.x) * blockDim.x;
    for (size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x + 1; i < n; i += stride) // all but the first
        y[i] += x[i] * x[i - 1];
}

__global__ void count(const int *keys, int n, int *bins, int *total)
{
    int i = threadIdx.x + blockIdx.x * blockDim.x;
    int stride = blockDim.x * gridDim.x;
    while (i < n) {
        atomicAdd(&bins[keys[i] % 300], 1);
        atomicAdd(total, keys[i] - 700);
        i += stride;
    }
}

__global__ void fill(float *out, int width, int height)
{
    for (int y = blockIdx.y * blockDim.y + threadIdx.y; y < height; y += gridDim.y * blockDim.y)
        for (int x = blockIdx.x * blockDim.x + threadIdx.x; x < width; x += gridDim.x * blockDim.x)
            out[y * width + x] += y - x;
}

// Each thread owns one of the results, so their number depends on the launch.
__global__ void partial_sums(float *sums, const float *x, int n)
{
    const int first = blockIdx.x * blockDim.x + threadIdx.x;
    for (int i = first; i < n; i += gridDim.x * blockDim.x) sums[first] += x[i];
}

// With a lag of one stride, each thread reads what it wrote itself.
__global__ void recur(float *y, int n, int lag)
{
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) y[i + lag] += y[i];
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
    const int n = atoi(argv[1]), blocks = atoi(argv[2]), size = 1024;
    float *x = upload<float>(size), *y = upload<float>(size);
    int *keys = upload<int>(size), *bins = upload<int>(size);

    scale<<<blocks, 32>>>(y, x, n);
    digest(y, size);
    for (const float *source : {x, y})
        scale<<<1, 1>>>(y, source, n);
    digest(y, size);
    count<<<blocks, 48>>>(keys, n, bins, upload<int>(1));
    count<<<blocks, 48>>>(keys, n, bins, keys + size - 1);
    digest(bins, size);
    digest(keys, size);
    fill<<<dim3(blocks, 2), dim3(8, 4)>>>(y, n / 20, 19);
    partial_sums<<<blocks, 32>>>(y, x, n);
    recur<<<blocks, 32>>>(y, n, blocks * 32);
    digest(y, size);
}
