// Edges of an RGB photograph: grey levels, then the Sobel gradient.
// args: 6000 | 4501 | 37
#include "harness.h"

typedef unsigned char uchar;

__global__ void toGrey(uchar *grey, const uchar *rgb, int pixels)
{
    int p = blockIdx.x * blockDim.x + threadIdx.x;
    if (p < pixels) grey[p] = (77 * rgb[3 * p] + 150 * rgb[3 * p + 1] + 29 * rgb[3 * p + 2]) >> 8;
}

__global__ void sobel(uchar *edges, const uchar *grey, int w, int h)
{
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (col >= w || row >= h) return;

    const int weights[3][3] = {{-1, 0, 1}, {-2, 0, 2}, {-1, 0, 1}};
    int gx = 0, gy = 0;
    for (int r = -1; r <= 1; ++r) {
        for (int c = -1; c <= 1; ++c) {
            int y = row + r, x = col + c;
            if (y >= 0 && y < h && x >= 0 && x < w) {
                int value = grey[y * w + x];
                gx += value * weights[r + 1][c + 1];
                gy += value * weights[c + 1][r + 1];
            }
        }
    }
    edges[row * w + col] = min(255, abs(gx) + abs(gy));
}

int main(int argc, char **argv)
{
    const int w = argc > 1 ? atoi(argv[1]) : 6000, h = w * 2 / 3 + 1, pixels = w * h;
    uchar *rgb, *grey, *edges;
    cudaMalloc(&rgb, 3 * pixels);
    cudaMalloc(&grey, pixels);
    cudaMalloc(&edges, pixels);
    fill(rgb, 3 * pixels, [] { return nextRandom() >> 16; });
    toGrey<<<(pixels + 255) / 256, 256>>>(grey, rgb, pixels);
    sobel<<<dim3((w + 15) / 16, (h + 15) / 16), dim3(16, 16)>>>(edges, grey, w, h);
    digest(edges, pixels);
}
