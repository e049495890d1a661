// Lesson: constant memory.
//
// Here all threads read the same coefficient at the same time. From global memory, each such read is a load that
// the warp must issue and wait for. From constant memory it is an operand of the multiplication, and costs nothing.
// That holds only while the lanes agree: constant memory serves different addresses one by one.
//
// Try: declare `__constant__ float coefficients[DEGREE + 1]`, fill it with cudaMemcpyToSymbol, and drop the
// parameter. The analysis has no finding for this kernel, since nothing in it is wrong: see its advice.
#include <cstdio>
#include <cstdlib>
#include <vector>

#define DEGREE 63

// Horner's rule.
__global__ void evaluatePolynomial(const float* coefficients, float* points, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;

    float x = points[i];
    float value = 0.0f;
    for (int k = DEGREE; k >= 0; k--)
        value = value * x + coefficients[k];
    points[i] = value;
}

int main(int argc, char** argv)
{
    const int n = argc > 1 ? atoi(argv[1]) : 1 << 23;
    std::vector<float> coefficients(DEGREE + 1);
    std::vector<float> points(n);
    for (size_t i = 0; i < coefficients.size(); i++)
        coefficients[i] = 1.0f / (i + 1);
    for (size_t i = 0; i < points.size(); i++)
        points[i] = float(i * 37 % 251) / 251;

    float* deviceCoefficients;
    cudaMalloc(&deviceCoefficients, coefficients.size() * sizeof(float));
    cudaMemcpy(deviceCoefficients, coefficients.data(), coefficients.size() * sizeof(float), cudaMemcpyHostToDevice);
    float* devicePoints;
    cudaMalloc(&devicePoints, points.size() * sizeof(float));
    cudaMemcpy(devicePoints, points.data(), points.size() * sizeof(float), cudaMemcpyHostToDevice);

    evaluatePolynomial<<<(n + 255) / 256, 256>>>(deviceCoefficients, devicePoints, n);

    cudaMemcpy(points.data(), devicePoints, points.size() * sizeof(float), cudaMemcpyDeviceToHost);
    if (cudaError_t error = cudaGetLastError()) {
        fprintf(stderr, "%s\n", cudaGetErrorString(error));
        return 1;
    }
    double checksum = 0;
    for (size_t i = 0; i < points.size(); i++)
        checksum += double(points[i]) * (i % 101 + 1);
    printf("checksum %.17g\n", checksum);

    cudaFree(deviceCoefficients);
    cudaFree(devicePoints);
    return 0;
}

// args: 8388608 | 3000001 | 1024 | 37
