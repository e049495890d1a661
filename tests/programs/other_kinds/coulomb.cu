// The electrostatic potential of a molecule on a plane, by direct summation.
// args: 768 | 601 | 21
#include "harness.h"

__global__ void potential(float *map, const float4 *atoms, int atomCount, int points, float spacing, float z)
{
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned j = blockIdx.y * blockDim.y + threadIdx.y;
    if (i < points && j < points) {
        float x = spacing * i, y = spacing * j;
        for (int n = 0; n < atomCount; n++) {
            float4 atom = atoms[n];
            float dx = x - atom.x, dy = y - atom.y, dz = z - atom.z;
            map[j * points + i] += atom.w * rsqrtf(dx * dx + dy * dy + dz * dz);
        }
    }
}

int main(int argc, char **argv)
{
    const int points = argc > 1 ? atoi(argv[1]) : 768, atomCount = 3 * points;
    float *map;
    float4 *atoms;
    cudaMalloc(&map, sizeof(float) * points * points);
    cudaMalloc(&atoms, sizeof(float4) * atomCount);
    cudaMemset(map, 0, sizeof(float) * points * points);
    fill(atoms, atomCount, [] { return float4{40 * randomUnit(), 40 * randomUnit(), 1 + randomUnit(), randomUnit() - 0.5f}; });
    potential<<<dim3((points + 15) / 16, (points + 15) / 16), dim3(16, 16)>>>(map, atoms, atomCount, points, 40.0f / points, 0.0f);
    digest(map, (size_t)points * points);
}
