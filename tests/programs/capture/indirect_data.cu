// Its kernels get their data in each way that a capture must follow: from a constant table, through a struct
// argument, and through a pointer that lies in device memory. One has two sites. The time it prints always differs.
#include <chrono>
#include <cstdio>
#include <vector>

#define TAPS 8

__constant__ float weights[TAPS];

struct Signal {
    const float *in;
    float *out;
    int length;
};

__global__ void filter(Signal signal)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= signal.length) return;
    signal.out[i] = 0;
    for (int tap = 0; tap < TAPS; tap++)
        signal.out[i] += weights[tap] * signal.in[(i + tap) % signal.length];
}

__global__ void halve(float **slot, int length)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < length) (*slot)[i] *= 0.5f;
}

int main()
{
    const int length = 1 << 19, shortLength = length / 4;
    const size_t bytes = length * sizeof(float);
    const float taps[TAPS] = {0.1f, 0.2f, 0.3f, 0.4f, 0.35f, 0.25f, 0.15f, 0.05f};
    std::vector<float> samples(length);
    for (int i = 0; i < length; i++) samples[i] = 1 + i % 97 * 0.01f;

    float *first, *second, **slot;
    cudaMalloc(&first, bytes);
    cudaMalloc(&second, bytes);
    cudaMalloc(&slot, sizeof(float *));
    cudaMemcpyToSymbol(weights, taps, sizeof taps);
    cudaMemcpy(first, samples.data(), bytes, cudaMemcpyHostToDevice);
    cudaMemset(second, 0, bytes);
    cudaMemcpy(slot, &first, sizeof(float *), cudaMemcpyHostToDevice);

    const auto start = std::chrono::steady_clock::now();
    const Signal forth = {first, second, length}, back = {second, first, shortLength};
    filter<<<length / 8, 8>>>(forth);
    filter<<<shortLength / 8, 8>>>(back);
    halve<<<length / 8, 8>>>(slot, length);
    if (cudaMemcpy(samples.data(), first, bytes, cudaMemcpyDeviceToHost) != cudaSuccess) return 1;
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    printf("%f after %.9f s\n", samples[1], elapsed.count());
    return 0;
}
