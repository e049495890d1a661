// Rows that a loop also writes, recurrences, and rows of differing length, with near misses.
// args: 37 41 | 70 16 | 5 3 | 33 0
#include <cstdio>
#include <cstdlib>
#include <vector>

__global__ void normalise(float *out, const float *in, int n, int width)
{
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= n) return;
    float total = 0;
    for (int j = 0; j < width; j++) total += in[row * width + j];
    for (int j = 0; j < width; j++) out[row * width + j] = in[row * width + j] / total;
}

// The second launch passes one array twice, a row's element apart.
__global__ void smooth(float *out, const float *in, int n, int width)
{
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= n) return;
    for (int j = 1; j < width; j++) out[row * width + j] = in[row * width + j] - out[row * width + j - 1] / 4;
}

// What it does not store must survive.
__global__ void clip_backwards(float *rows, int n, int width)
{
    int row = blockIdx.x * blockDim.x + threadIdx.x, j;
    if (row < n) {
        for (j = width - 1; j >= 0; j -= 2)
            if (rows[row * width + j] > 700) rows[row * width + j] = j;
        if (width > 0) rows[row * width] += j;
    }
}

// It reads two back, which no single register can carry.
__global__ void two_back(float *rows, int n, int width)
{
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= n) return;
    for (int j = 2; j < width; j++) rows[row * width + j] = rows[row * width + j - 1] / 2 - rows[row * width + j - 2] / 4;
}

// The rows overlap, come in no order, and some end before they begin.
__global__ void sparse(float *out, const int *bounds, const int *columns, const float *values, int n, int count)
{
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= n) return;
    float dot = 0;
    for (int k = bounds[row] % count; k < bounds[row + 1] % count; k++) dot += values[k] * values[columns[k] % count];
    out[row] = dot;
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
    const int n = atoi(argv[1]), width = atoi(argv[2]), count = n * width + 1, blocks = (n + 15) / 16;
    float *out = upload<float>(count), *in = upload<float>(count), *dots = upload<float>(n);
    int *bounds = upload<int>(n + 1), *columns = upload<int>(count);

    normalise<<<blocks, 16>>>(out, in, n, width);
    digest(out, count);
    for (int pass = 0; pass < 2; pass++) {
        const float *source = pass == 0 ? in : out + 1;
        smooth<<<blocks, 16>>>(out, source, pass == 0 ? n : 1, width);
    }
    clip_backwards<<<blocks, 16>>>(in, n, width);
    two_back<<<blocks, 16>>>(out, n, width);
    sparse<<<blocks, 16>>>(dots, bounds, columns, in, n, count);
    digest(out, count);
    digest(in, count);
    digest(dots, n);
}
