#define THREAD (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void indexedByData(int* data)
{
    int counts[16] = {}; // expect: local-array
    counts[data[THREAD] & 15]++;
    data[THREAD] = counts[3];
}

__global__ void runTimeBound(float* data, int n)
{
    float history[64]; // expect: local-array
    for (int k = 0; k < n; k++)
        history[k] = data[k * 1024 + THREAD];
    data[THREAD] = history[1];
}

__global__ void unrolled(float* data)
{
    float values[8];
    for (int k = 0; k < 8; k++)
        values[k] = data[k * 1024 + THREAD];
    for (int k = 0; k < 8; k++)
        for (int j = 0; j < k; j++)
            values[k] += values[j];
    data[THREAD] = values[7];
}
