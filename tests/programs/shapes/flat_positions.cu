// Kernels that divide a position on one axis into coordinates, with near misses.
// args: 37 21 | 64 32 | 3 200 | 1 1
#include <cstdio>
#include <cstdlib>
#include <vector>

template <class Number>
__global__ void product(Number *out, const Number *left, const Number *right, size_t width, size_t height)
{
    const size_t cell = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (cell >= width * height) return;
    const size_t row = cell / width, column = cell - row * width;
    Number sum = 0;
    for (size_t k = 0; k < height; k++) sum += left[row + k] * right[k * width + column];
    out[cell] = sum;
}

// Its rows are half as long, and its grid strides.
__global__ void pool(float *out, const float *in, int width, int height)
{
    const int half = width / 2;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < half * height * 2; i += gridDim.x * blockDim.x) {
        int rest = i;
        const int x = rest % half;
        rest /= half;
        const int y = rest % height, side = rest / height;
        out[i] = in[y * width + 2 * x + side];
    }
}

// No test stops its threads, and the launch ends in the middle of a row.
__global__ void unguarded(float *out, int width)
{
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] += i / width * 1000 + i % width;
}

// With no width it divides nothing. A negative one divides too.
__global__ void odd_divisors(float *out, int count, int width)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) out[i] += width == 0 ? 1 : i / width + i % width;
}

// The first thread's walk has one element, so the index after it wraps.
__global__ void walk_down(float *out, const float *in, int count)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count) return;
    float sum = 0;
    for (unsigned k = i + 1; k > 0; k--) sum += in[k - 1];
    out[i] += sum;
}

float *upload(size_t count)
{
    static unsigned state = 1;
    std::vector<float> values(count);
    for (float &value : values) value = ((state = state * 1664525u + 1013904223u) >> 12) % 9973 / 7.0f;
    float *device = nullptr;
    cudaMalloc(&device, count * sizeof(float));
    cudaMemcpy(device, values.data(), count * sizeof(float), cudaMemcpyHostToDevice);
    return device;
}

void digest(const float *device, size_t count)
{
    std::vector<unsigned char> bytes(count * sizeof(float));
    if (cudaGetLastError() != cudaSuccess) exit(1);
    if (cudaMemcpy(bytes.data(), device, bytes.size(), cudaMemcpyDeviceToHost) != cudaSuccess) exit(1);
    unsigned long long bits = 0;
    for (unsigned char byte : bytes) bits = (bits ^ byte) * 1099511628211ULL;
    printf("bits %016llx\n", bits);
}

int main(int argc, char **argv)
{
    const int width = atoi(argv[1]), height = atoi(argv[2]), count = width * height, blocks = (count + 63) / 64;
    float *left = upload(2 * height), *right = upload(count), *out = upload(count);

    product<float><<<blocks, 64>>>(out, left, right, width, height);
    digest(out, count);
    pool<<<3, 32>>>(out, right, width, height);
    digest(out, count);
    if (count >= 10) unguarded<<<count / 10, 5>>>(out, width);
    for (int divisor : {width, 0, -3}) odd_divisors<<<blocks, 64>>>(out, count, divisor);
    walk_down<<<(height + 63) / 64, 64>>>(out, right, height);
    digest(out, count);
}
