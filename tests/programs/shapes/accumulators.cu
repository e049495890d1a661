// Loops that update global memory, spelled so that a careless move to a register changes the result.
// args: 37 5 | 64 0 | 3 1
#include <cstdio>
#include <cstdlib>
#include <vector>

#define CELL(i) out[(i)]

struct Pair { float sum, count; };

// With no steps, `out` is null: nothing may be loaded or stored.
__global__ void may_not_run(float *out, const float *in, int n, int steps)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        for (int k = 0; k < steps; k++) out[i] += in[k];
    else
        return;
}

__global__ void counter_outlives_loop(float *out, const float *in, int *last, int n, int steps)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x, k = -7;
    if (i >= n) return;
    for (k = 2; k < steps; k++)
        CELL(i) += in[k];
    last[i] = k;
}

__global__ void two_fields(Pair *pairs, const float *in, int n, int steps)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    pairs[i].sum = 0; // starts afresh
    for (int k = 0; k < steps; k++) {
        pairs[i].sum += in[k];
        pairs[i].count++;
    }
}

// Only the thread that owns the element stores to it.
__global__ void stores_sometimes(float *out, const float *in, int steps)
{
    for (int k = 0; k < steps; k++)
        if (blockIdx.x * blockDim.x + threadIdx.x == 1) out[0] += in[k];
}

__global__ void reads_its_own_row(float *out, int n, int steps)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    for (int k = 0; k < steps; k++) out[i * 8 + 2] += out[i * 8 + k];
}

__global__ void leaves_early(float *out, const float *in, int n, int steps)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    out[i] = 1;
    for (int k = 0; k < steps; k++) {
        out[i] += in[k];
        if (k == i % 4) return;
    }
}

__global__ void moves_its_index(float *out, const float *in, int n, int steps)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x, at = i * 8;
    if (i >= n) return;
    for (int k = 0; k < steps; k++) {
        out[at] += in[k];
        if (k % 2) at++;
    }
}

__global__ void nested(float *out, const float *in, int n, int steps)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    for (int j = 0; j < 8; j++) {
        out[i * 8 + j] = j;
        for (int k = 0; k < steps; k++) out[i * 8 + j] += in[k] / (j + 1);
    }
}

// The second launch gives it one buffer twice.
__global__ void may_alias(float *out, const float *in, int n, int steps)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    out[i] += 1;
    for (int k = 0; k < steps; k++) out[i] += in[i];
}

__device__ void halve(float &value) { value /= 2; }

__global__ void passes_reference(float *out, const float *in, int n, int steps)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    out[i] += 1;
    for (int k = 0; k < steps; k++) {
        out[i] += in[k];
        halve(out[i]);
    }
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
    const int n = atoi(argv[1]), steps = atoi(argv[2]), blocks = (n + 15) / 16;
    float *out = upload<float>(n * 8), *in = upload<float>(n + 8);
    int *last = upload<int>(n);
    Pair *pairs = (Pair *)upload<float>(2 * n);

    may_not_run<<<blocks, 16>>>(steps ? out : nullptr, in, n, steps);
    counter_outlives_loop<<<blocks, 16>>>(out, in, last, n, steps);
    two_fields<<<blocks, 16>>>(pairs, in, n, steps);
    stores_sometimes<<<blocks, 16>>>(out, in, steps);
    reads_its_own_row<<<blocks, 16>>>(out, n, steps);
    digest(out, n * 8);
    leaves_early<<<blocks, 16>>>(out, in, n, steps);
    moves_its_index<<<blocks, 16>>>(out, in, n, steps);
    digest(out, n * 8);
    nested<<<blocks, 16>>>(out, in, n, steps);
    for (const float *source : {in, out})
        may_alias<<<blocks, 16>>>(out, source, n, steps);
    passes_reference<<<blocks, 16>>>(out, in, n, steps);
    digest(out, n * 8);
    digest(last, n);
    digest(pairs, n);
}
