// Softmax of each row of a matrix of logits, a thread a row.
// args: 16384 | 12001 | 37
#include "harness.h"

__global__ void softmax_forward(float *probs, const float *logits, int batch, int classes)
{
    int b = blockIdx.x * blockDim.x + threadIdx.x;
    if (b < batch) {
        const float *x = logits + b * classes;
        float *y = probs + b * classes;

        float largest = -INFINITY;
        for (int c = 0; c < classes; c++) largest = fmaxf(largest, x[c]);
        float total = 0.0f;
        for (int c = 0; c < classes; c++) {
            y[c] = expf(x[c] - largest);
            total += y[c];
        }
        for (int c = 0; c < classes; c++) y[c] /= total;
    }
}

int main(int argc, char **argv)
{
    const int batch = argc > 1 ? atoi(argv[1]) : 16384, classes = batch % 2 ? 999 : 1000;
    float *logits, *probs;
    cudaMalloc(&logits, sizeof(float) * batch * classes);
    cudaMalloc(&probs, sizeof(float) * batch * classes);
    fill(logits, (size_t)batch * classes, [] { return 8 * randomUnit(); });
    softmax_forward<<<(batch + 255) / 256, 256>>>(probs, logits, batch, classes);
    digest(probs, (size_t)batch * classes);
}
