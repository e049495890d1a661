// Sums that lanes or blocks may share. All numbers are small integers, so no order of additions rounds.
// sums: exact
// args: 37 70 | 300 5 | 1 0
#include <cstdio>
#include <cstdlib>
#include <vector>

typedef float real;

__global__ void row_sums(real *out, const real *in, int n, int m)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        for (int k = 0; k < m; k++) out[i] += in[i * m + k] * in[k];
}

// Two loops, the second of which needs the first's result, and only in some threads.
__global__ void spread(real *out, const real *in, const int *ends, int n, int m)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x, k;
    if (i >= n) return;
    real sum = 3, squares = 0;
    for (k = i % 3; k <= m - 1; k += 2) sum += in[i * m + k];
    if (i % 2 == 1) {
        for (k = 0; k < ends[i]; k++) {
            const real distance = in[k] - sum;
            squares = squares + distance * distance;
        }
    } else {
        out[i] += 1;
    }
    out[i] += sum - squares;
}

// Each sum is stored as it grows.
__global__ void prefix_sums(real *out, const real *in, int m)
{
    real sum = 0;
    for (int k = 0; k < m; k++) {
        sum += in[k];
        out[threadIdx.x * m + k] = sum;
    }
}

__global__ void tally(real *table, double *total, int *hits, const int *keys, int n)
{
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        atomicAdd(&table[keys[i] * 20], (real)keys[i] - 3);
        atomicAdd(total, (double)i);
        atomicAdd(hits + keys[i], 1);
    }
}

static unsigned long long bits = 14695981039346656037ULL;

template <class T> T *upload(size_t count)
{
    static unsigned state = 1;
    std::vector<T> values(count);
    for (T &value : values) value = T(((state = state * 1664525u + 1013904223u) >> 12) % 16);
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
    const int n = atoi(argv[1]), m = atoi(argv[2]), blocks = (n + 31) / 32, size = 4096;
    real *out = upload<real>(size), *in = upload<real>(size);
    double *total = upload<double>(1);
    int *keys = upload<int>(size), *hits = upload<int>(16);

    row_sums<<<blocks, 32>>>(out, in, n, m);
    spread<<<blocks, 32>>>(out, in, keys, n, m);
    digest(out, size);
    prefix_sums<<<1, 4>>>(out, in, m);
    tally<<<2, 64>>>(out, total, hits, keys, n);
    digest(out, size);
    digest(total, 1);
    digest(hits, 16);
}
