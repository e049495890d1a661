// Lesson: coalescing.
//
// The 32 threads of a warp load together, and memory answers in sectors of 32 bytes. When neighbouring threads
// name neighbouring floats, four sectors serve the whole warp. Here threadIdx.x picks the row, so neighbours are
// a whole row apart and each needs a sector of its own. The sum is also kept in global memory, not in a register.
//
// Try: let threadIdx.x pick the column and threadIdx.y the row, and add up in a local variable.
#include <cstdio>
#include <cstdlib>
#include <vector>

#define TAPS 8

// Each output pixel is a weighted sum of the TAPS pixels from it downwards.
__global__ void blurColumns(const float* image, const float* weights, float* blurred, int height, int width)
{
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    int column = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= height || column >= width)
        return;

    blurred[row * width + column] = 0.0f;
    for (int tap = 0; tap < TAPS; tap++) {
        float pixel = image[(row + tap) * width + column]; // expect: strided-access
        blurred[row * width + column] += weights[tap] * pixel; // expect: global-accumulator, strided-access
    }
}

int main(int argc, char** argv)
{
    const int width = argc > 1 ? atoi(argv[1]) : 2048;
    const int height = width;
    std::vector<float> image(size_t(height + TAPS) * width), weights(TAPS), blurred(size_t(height) * width);
    for (size_t i = 0; i < image.size(); i++)
        image[i] = float(i * 37 % 251) / 251;
    for (int tap = 0; tap < TAPS; tap++)
        weights[tap] = 1.0f / (tap + 2);

    float *deviceImage, *deviceWeights, *deviceBlurred;
    cudaMalloc(&deviceImage, image.size() * sizeof(float));
    cudaMalloc(&deviceWeights, weights.size() * sizeof(float));
    cudaMalloc(&deviceBlurred, blurred.size() * sizeof(float));
    cudaMemcpy(deviceImage, image.data(), image.size() * sizeof(float), cudaMemcpyHostToDevice);
    cudaMemcpy(deviceWeights, weights.data(), weights.size() * sizeof(float), cudaMemcpyHostToDevice);

    dim3 block(32, 8);
    dim3 grid((height + block.x - 1) / block.x, (width + block.y - 1) / block.y);
    blurColumns<<<grid, block>>>(deviceImage, deviceWeights, deviceBlurred, height, width);

    cudaMemcpy(blurred.data(), deviceBlurred, blurred.size() * sizeof(float), cudaMemcpyDeviceToHost);
    if (cudaError_t error = cudaGetLastError()) {
        fprintf(stderr, "%s\n", cudaGetErrorString(error));
        return 1;
    }
    double checksum = 0;
    for (size_t i = 0; i < blurred.size(); i++)
        checksum += double(blurred[i]) * (i % 101 + 1);
    printf("checksum %.17g\n", checksum);

    cudaFree(deviceImage);
    cudaFree(deviceWeights);
    cudaFree(deviceBlurred);
    return 0;
}

// args: 2048 | 1201 | 64 | 37
