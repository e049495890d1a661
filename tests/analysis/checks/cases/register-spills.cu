// compiled: 255 registers, 96 bytes spilled
__global__ void spills(float* out) { out[blockIdx.x * blockDim.x + threadIdx.x] = 1; } // expect: register-spills

// compiled: 255 registers, 0 bytes spilled
__global__ void fits(float* out) { out[blockIdx.x * blockDim.x + threadIdx.x] = 1; }
