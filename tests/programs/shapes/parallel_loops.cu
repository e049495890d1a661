// Loops whose iterations may become threads, and others that only look as if they could.
// args: 13 5 7 | 8 0 3 | 1 1 1 | 6 4 2 | 5 3 0
#include <cstdio>
#include <cstdlib>
#include <vector>

__global__ void along_row(float *out, const float *in, int n, int m)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
#pragma unroll 2
    for (int j = 0; j < m; j++) // one column at a time
        out[i * m + j + 1] = in[i * m + j] + j;
}

// With a pitch of 0, every iteration adds to one element.
__global__ void down_column(float *out, int m, int pitch)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < pitch || i == 0)
        for (int j = 0; j < m; j++) out[j * pitch + i] = out[j * pitch + i] / 2 + j;
}

// Rows overlap where the pitch is shorter than they are.
__global__ void pitched(float *out, int n, int m, int pitch)
{
    if (blockIdx.x * blockDim.x + threadIdx.x > 0) return;
    for (int row = 0; row < n; row++)
        for (int k = 0; k < m; k++) out[row * pitch + k] = out[row * pitch + k] / 2 + row;
}

__global__ void correlate(float *out, const float *in, int n, int m)
{
    int a = blockIdx.x * blockDim.x + threadIdx.x;
    int b, t;
    if (a < n) {
        out[a * n + a] += 1.0f;
        for (b = a + 1; b < n; b++) {
            out[a * n + b] = 0.0f;
            for (t = 0; t < m; t++)
                out[a * n + b] += in[t * n + a] * in[t * n + b];
            out[b * n + a] = out[a * n + b];
        }
    }
}

__global__ void odd_steps(float *out, int n, int m)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x, j = 3;
    if (i >= n) return;
    float *row = out + i * 16 + 5;
    for (int j = -3; j <= m; j += 2) row[j] = row[j - 1] + j;
    row[-5] += j;
}

__global__ void own_chunk(float *out, int n, int m)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        for (int j = i * m; j < i * m + m; ++j) out[j] += j;
    else
        return;
}

__global__ void running_sum(float *out, const float *in, int n, int m)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float kept = 0;
    for (int j = 0; j < m; j++) {
        if (in[j] > 700) kept = in[j];
        if (i < n) out[i * m + j] += kept;
    }
}

__global__ void scaled_by_first(float *out, int n, int m)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float first = out[i * m];
    for (int j = 0; j < m; j++) out[i * m + j] /= first;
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
    const int n = atoi(argv[1]), m = atoi(argv[2]), pitch = atoi(argv[3]), blocks = (n + 3) / 4, size = 512;
    float *out = upload<float>(size), *in = upload<float>(size);

    along_row<<<blocks, 4>>>(out, in, n, m);
    digest(out, size);
    for (const float *source : {in, out})
        along_row<<<1, 1>>>(out, source, n, m);
    down_column<<<blocks, 4>>>(out, m, pitch);
    digest(out, size);
    pitched<<<1, 4>>>(out, n, m, pitch);
    digest(out, size);
    correlate<<<blocks, 4>>>(out, in, n, m);
    digest(out, size);
    odd_steps<<<blocks, 4>>>(out, n, m);
    own_chunk<<<blocks, 4>>>(out, n, m);
    running_sum<<<blocks, 4>>>(out, in, n, m);
    digest(out, size);
    scaled_by_first<<<blocks, 4>>>(out, n, m);
    digest(out, size);
}
