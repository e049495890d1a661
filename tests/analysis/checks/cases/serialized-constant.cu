#define THREAD (blockIdx.x * blockDim.x + threadIdx.x)
__constant__ float table[256];

__global__ void byLane(float* out) { out[THREAD] = table[threadIdx.x]; } // expect: serialized-constant
__global__ void byWarp(float* out) { out[THREAD] = table[threadIdx.x / 32]; }
__global__ void inStep(float* out) { out[THREAD] = table[0] + table[blockIdx.x % 256]; }
