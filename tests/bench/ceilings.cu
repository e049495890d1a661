// Prints the best rates of NVIDIA's own code: bytes a second of a large copy, then SGEMM's flops a second at each size.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cublas_v2.h>
#include <vector>

template <class Work> double bestSeconds(Work work)
{
    cudaEvent_t start, end;
    cudaEventCreate(&start);
    cudaEventCreate(&end);
    float best = 1e30f;
    for (int round = 0; round < 20; round++) {
        float ms = 0;
        cudaEventRecord(start);
        const bool worked = work();
        cudaEventRecord(end);
        if (!worked || cudaEventSynchronize(end) != cudaSuccess) exit(1);
        cudaEventElapsedTime(&ms, start, end);
        best = std::min(best, ms);
    }
    return best / 1000;
}

int main(int argc, char **argv)
{
    const size_t count = 1 << 28, bytes = count * sizeof(float);
    float *from, *to;
    cudaMalloc(&from, bytes);
    cudaMalloc(&to, bytes);
    std::vector<float> values(count / 16);
    for (float &value : values) value = float(rand()) / RAND_MAX;
    for (size_t first = 0; first < count; first += values.size())
        cudaMemcpy(from + first, values.data(), values.size() * sizeof(float), cudaMemcpyHostToDevice);
    printf("%g\n", 2 * bytes / bestSeconds([&] { return cudaMemcpy(to, from, bytes, cudaMemcpyDeviceToDevice) == cudaSuccess; }));

    cublasHandle_t blas;
    cublasCreate(&blas);
    for (int index = 1; index < argc; index++) {
        const int n = atoi(argv[index]);
        const float alpha = 1.25f, beta = 0.75f;
        printf("%g\n", 2.0 * n * n * n / bestSeconds([&] {
            return cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &alpha, from, n, from + n * n, n, &beta, to, n) == CUBLAS_STATUS_SUCCESS;
        }));
    }
}
