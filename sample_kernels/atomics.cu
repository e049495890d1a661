// Lesson: atomics.
//
// Atomic updates of one address take turns, in L2, however many multiprocessors send them. Millions of threads that
// update 26 counters spend their time in that queue. Counters in shared memory are much quicker to update, and a
// block then adds each of its own to the global one just once.
//
// Try: zero a __shared__ array of LETTERS counters, count in it between two barriers, and add it to `counts`.
#include <cstdio>
#include <cstdlib>
#include <vector>

#define LETTERS 26

__global__ void countLetters(const char* text, unsigned* counts, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        atomicAdd(&counts[(text[i] - 'a') % LETTERS], 1u); // expect: contended-atomic
}

int main(int argc, char** argv)
{
    const int n = argc > 1 ? atoi(argv[1]) : 1 << 24;
    std::vector<char> text(n);
    std::vector<unsigned> counts(LETTERS);
    for (size_t i = 0; i < text.size(); i++)
        text[i] = char('a' + i * i % 1009 % LETTERS);

    char* deviceText;
    cudaMalloc(&deviceText, text.size() * sizeof(char));
    cudaMemcpy(deviceText, text.data(), text.size() * sizeof(char), cudaMemcpyHostToDevice);
    unsigned* deviceCounts;
    cudaMalloc(&deviceCounts, counts.size() * sizeof(unsigned));
    cudaMemset(deviceCounts, 0, counts.size() * sizeof(unsigned));

    countLetters<<<(n + 255) / 256, 256>>>(deviceText, deviceCounts, n);

    cudaMemcpy(counts.data(), deviceCounts, counts.size() * sizeof(unsigned), cudaMemcpyDeviceToHost);
    if (cudaError_t error = cudaGetLastError()) {
        fprintf(stderr, "%s\n", cudaGetErrorString(error));
        return 1;
    }
    double checksum = 0;
    for (size_t i = 0; i < counts.size(); i++)
        checksum += double(counts[i]) * (i % 101 + 1);
    printf("checksum %.17g\n", checksum);

    cudaFree(deviceText);
    cudaFree(deviceCounts);
    return 0;
}

// args: 16777216 | 3000001 | 1024 | 37
