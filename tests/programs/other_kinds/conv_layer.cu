// A convolution layer of a neural network, with a thread for each element of the flattened output.
// args: 112 | 83 | 9
#include "harness.h"

__global__ void conv_relu(const float *input, const float *weights, const float *bias, float *output, int channels,
                          int filters, int side, int taps)
{
    const int out_side = side - taps + 1;
    const int idx = blockIdx.x * blockDim.x + threadIdx.x;
    if (idx >= filters * out_side * out_side) return;

    const int x = idx % out_side;
    const int y = idx / out_side % out_side;
    const int f = idx / (out_side * out_side);
    float acc = bias[f];
    for (int c = 0; c < channels; ++c)
        for (int i = 0; i < taps; ++i)
            for (int j = 0; j < taps; ++j)
                acc += input[(c * side + y + i) * side + x + j] * weights[((f * channels + c) * taps + i) * taps + j];
    output[idx] = fmaxf(acc, 0.0f);
}

int main(int argc, char **argv)
{
    const int side = argc > 1 ? atoi(argv[1]) : 112, channels = 96, filters = 128, taps = 3;
    const int outputs = filters * (side - taps + 1) * (side - taps + 1);
    float *input, *weights, *bias, *output;
    cudaMalloc(&input, sizeof(float) * channels * side * side);
    cudaMalloc(&weights, sizeof(float) * filters * channels * taps * taps);
    cudaMalloc(&bias, sizeof(float) * filters);
    cudaMalloc(&output, sizeof(float) * outputs);
    fill(input, channels * side * side, randomUnit);
    fill(weights, filters * channels * taps * taps, [] { return randomUnit() - 0.5f; });
    fill(bias, filters, randomUnit);
    conv_relu<<<(outputs + 255) / 256, 256>>>(input, weights, bias, output, channels, filters, side, taps);
    digest(output, outputs);
}
