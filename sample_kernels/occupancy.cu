// Lesson: occupancy.
//
// While one warp waits for memory, a multiprocessor runs another, so it needs many. Blocks share its threads,
// registers and shared memory, and whichever runs out first limits how many fit. This kernel sizes its buffer
// for the longest window that anyone might want, and so leaves room for only a few blocks.
//
// Try: make MAX_WINDOW 64, and compare the occupancy. `heddle analyze --device T4` shows it for another card.
#include <cstdio>
#include <cstdlib>
#include <vector>

#define THREADS 128
#define MAX_WINDOW 10000

// Each output is the mean of `window` samples. `samples` has that many to spare at its end.
__global__ void movingMean(const float* samples, float* means, int n, int window) // expect: low-occupancy
{
    __shared__ float buffer[THREADS + MAX_WINDOW];
    int first = blockIdx.x * THREADS;

    for (int k = threadIdx.x; k < THREADS + window && first + k < n + window; k += THREADS)
        buffer[k] = samples[first + k];
    __syncthreads();
    if (first + threadIdx.x < n) {
        float sum = 0.0f;
        for (int k = 0; k < window; k++)
            sum += buffer[threadIdx.x + k];
        means[first + threadIdx.x] = sum / window;
    }
}

int main(int argc, char** argv)
{
    const int n = argc > 1 ? atoi(argv[1]) : 1 << 24;
    const int window = 8;
    std::vector<float> samples(n + window);
    std::vector<float> means(n);
    for (size_t i = 0; i < samples.size(); i++)
        samples[i] = float(i * 37 % 251) / 251;

    float* deviceSamples;
    cudaMalloc(&deviceSamples, samples.size() * sizeof(float));
    cudaMemcpy(deviceSamples, samples.data(), samples.size() * sizeof(float), cudaMemcpyHostToDevice);
    float* deviceMeans;
    cudaMalloc(&deviceMeans, means.size() * sizeof(float));

    movingMean<<<(n + THREADS - 1) / THREADS, THREADS>>>(deviceSamples, deviceMeans, n, window);

    cudaMemcpy(means.data(), deviceMeans, means.size() * sizeof(float), cudaMemcpyDeviceToHost);
    if (cudaError_t error = cudaGetLastError()) {
        fprintf(stderr, "%s\n", cudaGetErrorString(error));
        return 1;
    }
    double checksum = 0;
    for (size_t i = 0; i < means.size(); i++)
        checksum += double(means[i]) * (i % 101 + 1);
    printf("checksum %.17g\n", checksum);

    cudaFree(deviceSamples);
    cudaFree(deviceMeans);
    return 0;
}

// args: 16777216 | 3000001 | 1024 | 37
