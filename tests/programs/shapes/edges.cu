// Boundary tests, neighbouring elements and stores across rows, with near misses.
// args: 150 37 | 64 32 | 5 3 | 1 1
#include <cstdio>
#include <cstdlib>
#include <vector>

#define REACH 2

__device__ int reflected(int at, int size)
{
    if (at < 0) at = -at;
    if (at >= size) at = max(2 * size - 2 - at, 0);
    return at;
}

__global__ void blur(float *out, const float *in, int width, int height)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;
    float sum = 0;
    for (int dy = -REACH; dy <= REACH; dy++)
        for (int dx = -REACH; dx <= REACH; dx++)
            sum += in[reflected(y + dy, height) * width + (x - dx + REACH * width) % width];
    out[y * width + x] = sum;
}

// At x = 0 the subtraction wraps, which is how the test catches the left edge.
__global__ void wrapping_test(float *out, const float *in, unsigned count)
{
    unsigned x = blockIdx.x * blockDim.x + threadIdx.x;
    if (x >= count) return;
    float sum = 0;
    for (unsigned step = 0; step < 3; step++)
        if (x + step - 1 < count) sum += in[x + step - 1];
    out[x] = x - 1 < count ? sum + in[x - 1] : sum;
}

// Its arrays are aligned at one launch and not at the next.
__global__ void scale(float *out, const unsigned char *in, int count)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) out[i] = out[i] / 2 + in[i];
}

// What it does not store must survive.
__global__ void turn_some(float *out, const float *in, int width, int height)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height && in[y * width + x] > 9000) out[x * height + y] = in[y * width + x];
}

// Each thread uses up its own copy of an argument.
__global__ void uses_up(float *out, int count, int bonus)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    bonus -= 1;
    if (i < count) out[i] += bonus;
}

// Blocks of one row have `edge` in common, but not `marks`, which depends on where the matrix ends.
__global__ void row_tiles(float *out, const float *in, int width, int height)
{
    __shared__ float edge[8], marks[8][8];
    int x = blockIdx.x * 8 + threadIdx.x, y = blockIdx.y * 8 + threadIdx.y;
    if (threadIdx.x == 0) edge[threadIdx.y] = y < height ? in[y * width] : 0;
    marks[threadIdx.y][threadIdx.x] = 0;
    if (x < width) marks[threadIdx.y][threadIdx.x] = 1;
    __syncthreads();
    if (x < width && y < height) out[y * width + x] += edge[7 - threadIdx.y] + marks[threadIdx.y][7 - threadIdx.x];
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
    const int width = atoi(argv[1]), height = atoi(argv[2]), count = width * height, blocks = (count + 63) / 64;
    float *image = upload<float>(count), *blurred = upload<float>(count), *out = upload<float>(count + 1);
    unsigned char *bytes = upload<unsigned char>(count + 1);
    const dim3 tile(8, 8), tiles((width + 7) / 8, (height + 7) / 8);

    blur<<<tiles, tile>>>(blurred, image, width, height);
    wrapping_test<<<blocks, 64>>>(out, blurred, count);
    for (int offset = 0; offset < 2; offset++) {
        float *target = out + offset;
        const unsigned char *source = bytes + offset;
        scale<<<blocks, 64>>>(target, source, count);
    }
    digest(out, count + 1);
    turn_some<<<tiles, tile>>>(out, blurred, width, height);
    uses_up<<<blocks, 64>>>(out, count, 5);
    row_tiles<<<tiles, tile>>>(out, image, width, height);
    digest(out, count + 1);
}
