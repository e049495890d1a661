// Sums whose rounding depends on which product the compiler fuses, and that a rewrite may lead it to choose anew.
// args: 4099 7 | 257 0 | 33 40
#include <cstdio>
#include <cstdlib>
#include <vector>

typedef double real;

__global__ void across_a_store(real *c, const real *a, real alpha, real beta, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    c[i] *= beta;
    c[i] -= alpha * a[i];
}

__global__ void invariant_product(float *out, const float *a, const float *b, int n, int steps)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    for (int k = 0; k < steps; k++) out[i] += a[i] * b[i];
}

__global__ void decays(float *out, const float *a, float rate, int n, int steps)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    for (int k = 0; k < steps; k++) {
        out[i] += a[k];
        out[i] *= rate;
    }
}

__global__ void shares_a_product(float *p, float *q, const float *a, const float *b, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    p[i] = a[i] * b[i] - p[i] * 0.3f;
    q[i] = q[i] * 0.7f + a[i] * b[i];
}

// The captured run may never take the branch.
__global__ void in_a_branch(float *c, const float *a, float alpha, int n, int steps)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    if (steps > 20) {
        c[i] *= 0.9f;
        c[i] = alpha * a[i] + c[i];
    } else {
        c[i] += a[i];
    }
}

// The compiler rebuilds a sum with a negative factor, which then carries no line of its own.
__global__ void negative_factors(float *out, const float *a, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float left, middle, right, far;
    left = 0.2; middle = 0.5; right = -0.8; far = -0.3;
    if (i > 1 && i < n - 2)
        out[i] = left * a[i - 1] + middle * a[i] + right * a[i + 1] + far * a[i + 2] + middle * a[i - 2];
}

__device__ float blend(float x, float y) { return x * 0.3f + y; }

__global__ void through_calls(float *c, const float *a, int n, int steps)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    for (int k = 0; k < steps; k++) {
        c[i] = blend(a[k], c[i]) * 0.5f;
        c[i] += expf(-a[i] / 1000);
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
    const int n = atoi(argv[1]), steps = atoi(argv[2]), blocks = (n + 63) / 64;
    real *c = upload<real>(n), *wide = upload<real>(n);
    float *p = upload<float>(n), *q = upload<float>(n), *a = upload<float>(n + steps), *b = upload<float>(n);

    across_a_store<<<blocks, 64>>>(c, wide, 0.3, 0.7, n);
    digest(c, n);
    invariant_product<<<blocks, 64>>>(p, a, b, n, steps);
    digest(p, n);
    decays<<<blocks, 64>>>(q, a, 0.9f, n, steps);
    digest(q, n);
    shares_a_product<<<blocks, 64>>>(p, q, a, b, n);
    digest(p, n);
    digest(q, n);
    in_a_branch<<<blocks, 64>>>(b, a, 1.7f, n, steps);
    digest(b, n);
    negative_factors<<<blocks, 64>>>(p, a, n);
    digest(p, n);
    through_calls<<<blocks, 64>>>(b, a, n, steps);
    digest(b, n);
}
