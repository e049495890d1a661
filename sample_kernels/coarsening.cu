// Lesson: coarsening.
//
// One thread for each result is the simplest plan, but every thread here loads every charge, to use it once.
// A thread that computes four points loads each charge once for all four, and keeps it in a register. That leaves a
// quarter of the loads and a quarter of the threads, so it pays as long as there are still enough to fill the GPU.
//
// Try: give each thread the points i, i + 256, i + 512 and i + 768 of its block's 1024, with a sum for each.
#include <cstdio>
#include <cstdlib>
#include <vector>

#define CHARGES 4096

// The potential at points along a line, from charges that lie beside it. `gaps` holds their squared distances from it.
__global__ void potential(const float* positions, const float* gaps, const float* charges, float* potentials, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;

    float x = float(i) / n;
    float sum = 0.0f;
    for (int k = 0; k < CHARGES; k++) {
        float distance = positions[k] - x; // expect: missed-reuse
        sum += charges[k] * rsqrtf(distance * distance + gaps[k]);
    }
    potentials[i] = sum;
}

int main(int argc, char** argv)
{
    const int n = argc > 1 ? atoi(argv[1]) : 1 << 20;
    std::vector<float> positions(CHARGES);
    std::vector<float> gaps(CHARGES);
    std::vector<float> charges(CHARGES);
    std::vector<float> potentials(n);
    for (size_t i = 0; i < positions.size(); i++)
        positions[i] = float(i * 37 % 251) / 251;
    for (size_t i = 0; i < gaps.size(); i++)
        gaps[i] = float(i % 13 + 1) / 100;
    for (size_t i = 0; i < charges.size(); i++)
        charges[i] = float(i % 7) - 2.5f;

    float* devicePositions;
    cudaMalloc(&devicePositions, positions.size() * sizeof(float));
    cudaMemcpy(devicePositions, positions.data(), positions.size() * sizeof(float), cudaMemcpyHostToDevice);
    float* deviceGaps;
    cudaMalloc(&deviceGaps, gaps.size() * sizeof(float));
    cudaMemcpy(deviceGaps, gaps.data(), gaps.size() * sizeof(float), cudaMemcpyHostToDevice);
    float* deviceCharges;
    cudaMalloc(&deviceCharges, charges.size() * sizeof(float));
    cudaMemcpy(deviceCharges, charges.data(), charges.size() * sizeof(float), cudaMemcpyHostToDevice);
    float* devicePotentials;
    cudaMalloc(&devicePotentials, potentials.size() * sizeof(float));

    potential<<<(n + 255) / 256, 256>>>(devicePositions, deviceGaps, deviceCharges, devicePotentials, n);

    cudaMemcpy(potentials.data(), devicePotentials, potentials.size() * sizeof(float), cudaMemcpyDeviceToHost);
    if (cudaError_t error = cudaGetLastError()) {
        fprintf(stderr, "%s\n", cudaGetErrorString(error));
        return 1;
    }
    double checksum = 0;
    for (size_t i = 0; i < potentials.size(); i++)
        checksum += double(potentials[i]) * (i % 101 + 1);
    printf("checksum %.17g\n", checksum);

    cudaFree(devicePositions);
    cudaFree(deviceGaps);
    cudaFree(deviceCharges);
    cudaFree(devicePotentials);
    return 0;
}

// args: 1048576 | 700001 | 512 | 37
