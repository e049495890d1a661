template <int Copy>
__global__ void scale(float* data, int n)
{
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        data[i] *= 2;
}

void launch(float* data, int blocks)
{
    scale<0><<<1, 1>>>(data, 1 << 24); // expect: too-few-threads
    scale<1><<<8, 1024>>>(data, 1 << 24); // expect: too-few-threads
    scale<2><<<132, 64>>>(data, 1 << 24); // expect: too-few-threads
    scale<3><<<2048, 256>>>(data, 1 << 24);
    scale<4><<<1, 256>>>(data, 256);
    scale<5><<<blocks, 256>>>(data, 1 << 24);
}
