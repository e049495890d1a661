#define THREAD (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void largeTile(float* out) // expect: low-occupancy
{
    __shared__ float tile[12000];
    tile[threadIdx.x] = THREAD;
    out[THREAD] = tile[threadIdx.x];
}

// compiled: 168 registers, 0 bytes spilled
__global__ void manyRegisters() { } // expect: low-occupancy

// compiled: 64 registers, 0 bytes spilled
__global__ void halfFull() { }

__global__ void dynamicTile() { } // expect: low-occupancy

template <int Copy>
__global__ void nothing() { }

void launch(float* out)
{
    largeTile<<<10000, 128>>>(out);
    manyRegisters<<<10000, 128>>>();
    halfFull<<<10000, 256>>>();
    dynamicTile<<<10000, 128, 300000>>>();
    nothing<0><<<100000, 32>>>(); // expect: low-occupancy
    nothing<1><<<100, dim3(64, 64)>>>(); // expect: low-occupancy
    nothing<2><<<100, 32>>>();
    nothing<3><<<100000, 1024>>>();
}
