// Shared arrays whose rows may be padded, and others whose layout the kernel can see.
// args: 13 8 | 8 0 | 1 3 | 17 11
#include <cstdio>
#include <cstdlib>
#include <vector>

#define TILE 8

__global__ void transpose(float *out, const float *in, int n)
{
    __shared__ float tile[TILE][TILE];
    int x = blockIdx.x * TILE + threadIdx.x, y = blockIdx.y * TILE + threadIdx.y;
    if (x < n && y < n) tile[threadIdx.y][threadIdx.x] = in[y * n + x];
    __syncthreads();
    x = blockIdx.y * TILE + threadIdx.x;
    y = blockIdx.x * TILE + threadIdx.y;
    if (x < n && y < n) out[y * n + x] = tile[threadIdx.x][threadIdx.y];
}

// A width above TILE runs on into the next row.
__global__ void sums_rows(float *out, const float *in, int width)
{
    __shared__ float scale[2][TILE], rows[TILE + 1][TILE];
    for (int k = threadIdx.x; k < (TILE + 1) * TILE; k += blockDim.x) rows[k / TILE][k % TILE] = in[k];
    scale[0][threadIdx.x] = 2;
    __syncthreads();
    float sum = 0;
    for (int k = 0; k < width; k++) sum += rows[threadIdx.x][k];
    out[threadIdx.x] = sum * scale[0][0];
}

__global__ void filled_flat(float *out, const float *in)
{
    __shared__ float tile[TILE][TILE];
    for (int k = threadIdx.x; k < TILE * TILE; k += TILE) (&tile[0][0])[k] = in[k];
    __syncthreads();
    out[threadIdx.x] += tile[threadIdx.x][1];
}

__global__ void measures_itself(float *out, const float *in)
{
    __shared__ float tile[TILE][TILE];
    tile[threadIdx.x][0] = in[threadIdx.x];
    out[threadIdx.x] += tile[threadIdx.x][0] + sizeof tile;
}

static unsigned long long bits = 14695981039346656037ULL;

template <class T> T *upload(size_t count)
{
    static unsigned state = 1;
    std::vector<T> values(count);
    for (T &value : values) value = T(((state = state * 1664525u + 1013904223u) >> 12) % 9973 + 1) / T(7);
    T *device = nullptr;
    cudaMalloc(&device, count * sizeof(T));
    cudaMemcpy(device, values.data(), count * sizeof(T), cudaMemcpyHostToDevice);
    return device;
}

template <class T> void digest(const T *device, size_t count)
{
    std::vector<unsigned char> bytes(count * sizeof(T));
    if (cudaGetLastError() != cudaSuccess) exit(1);
    if (cudaMemcpy(bytes.data(), device, bytes.size(), cudaMemcpyDeviceToHost) != cudaSuccess) exit(1);
    for (unsigned char byte : bytes) bits = (bits ^ byte) * 1099511628211ULL;
    printf("bits %016llx\n", bits);
}

int main(int argc, char **argv)
{
    const int n = atoi(argv[1]), width = atoi(argv[2]), tiles = (n + TILE - 1) / TILE, size = 512;
    float *out = upload<float>(size), *in = upload<float>(size);

    transpose<<<dim3(tiles, tiles), dim3(TILE, TILE)>>>(out, in, n);
    digest(out, size);
    sums_rows<<<1, TILE>>>(out, in, width);
    filled_flat<<<1, TILE>>>(out, in);
    measures_itself<<<1, TILE>>>(out, in);
    digest(out, size);
}
