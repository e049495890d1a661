// Arrays and tables that share one allocation, lie on top of each other, change between launches or outgrow the room.
// args: 70 9 | 33 4096 | 5 4097 | 1 0
#include <cstdio>
#include <cstdlib>
#include <vector>

struct Model {
    const float *weights, *offsets;
    int count;
};

__global__ void smooth(float *out, const float *in, const float *taps, int n, int tapCount)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    for (int k = 0; k < tapCount; k++) out[i] += taps[k] / in[i + 1];
}

__device__ float apply(const float *weight, const float *offset, float value) { return *weight * value + *offset; }

__global__ void score(float *out, Model model, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float best = 0;
    for (int k = 0; k < model.count; k++) best = fmaxf(best, apply(&model.weights[k], model.offsets + k, out[i]));
    out[i] = best / 1024;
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
    const int n = atoi(argv[1]), tapCount = atoi(argv[2]), blocks = (n + 31) / 32, size = 2 * n + 1 + tapCount + 8;
    float *arena = upload<float>(size), *in = arena + n, *taps = in + n + 1;

    smooth<<<blocks, 32>>>(arena, in, taps, n, tapCount);
    // The table changes on the device, and is then used again.
    score<<<1, 8>>>(taps, Model{arena, in, 1}, 8);
    smooth<<<blocks, 32>>>(arena, in, taps, n, tapCount);
    digest(arena, size);
    // One thread, whose result is the last element of its input, and then of its table.
    for (float *out : {in + 1, taps + 3})
        smooth<<<1, 1>>>(out, in, taps, 1, 4);
    digest(arena, size);
    score<<<blocks, 32>>>(arena, Model{taps, taps + 1, tapCount / 2}, n);
    digest(arena, size);
}
