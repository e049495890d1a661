// Lesson: block shape.
//
// A block's threads are numbered along x first, and each run of 32 is a warp. A block of 4x4 threads fills half of
// one warp, and that half is spread over four rows of the image. A multiprocessor also holds only so many blocks,
// however small they are.
//
// Try: blocks of 32x8. The same threads do the same work, in full warps that each stay in one row.
#include <cstdio>
#include <cstdlib>
#include <vector>

__global__ void brighten(float* image, int height, int width)
{
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row < height && column < width)
        image[row * width + column] = fminf(1.25f * image[row * width + column], 1.0f); // expect: strided-access
}

int main(int argc, char** argv)
{
    const int n = argc > 1 ? atoi(argv[1]) : 4096;
    std::vector<float> image(size_t(n) * n);
    for (size_t i = 0; i < image.size(); i++)
        image[i] = float(i * 37 % 251) / 251;

    float* deviceImage;
    cudaMalloc(&deviceImage, image.size() * sizeof(float));
    cudaMemcpy(deviceImage, image.data(), image.size() * sizeof(float), cudaMemcpyHostToDevice);

    dim3 block(4, 4);
    dim3 grid((n + block.x - 1) / block.x, (n + block.y - 1) / block.y);
    brighten<<<grid, block>>>(deviceImage, n, n); // expect: partial-warps, low-occupancy

    cudaMemcpy(image.data(), deviceImage, image.size() * sizeof(float), cudaMemcpyDeviceToHost);
    if (cudaError_t error = cudaGetLastError()) {
        fprintf(stderr, "%s\n", cudaGetErrorString(error));
        return 1;
    }
    double checksum = 0;
    for (size_t i = 0; i < image.size(); i++)
        checksum += double(image[i]) * (i % 101 + 1);
    printf("checksum %.17g\n", checksum);

    cudaFree(deviceImage);
    return 0;
}

// args: 4096 | 1201 | 64 | 37
