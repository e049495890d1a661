__global__ void naive(const float* a, const float* b, float* c, int n)
{
    int column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
    float sum = 0;
    for (int k = 0; k < n; k++)
        sum += a[row * n + k] * b[k * n + column]; // expect: missed-reuse
    c[row * n + column] = sum;
}

__global__ void tiled(const float* a, const float* b, float* c, int n)
{
    __shared__ float left[16][16], right[16][16];
    int tx = threadIdx.x, ty = threadIdx.y, column = blockIdx.x * 16 + tx, row = blockIdx.y * 16 + ty;
    float sum = 0;
    for (int start = 0; start < n; start += 16) {
        left[ty][tx] = a[row * n + start + tx];
        right[ty][tx] = b[(start + ty) * n + column];
        __syncthreads();
        for (int k = 0; k < 16; k++)
            sum += left[ty][k] * right[k][tx];
        __syncthreads();
    }
    c[row * n + column] = sum;
}

// The matrix is read once and takes all the time, so a tile of the vector would gain nothing.
__global__ void boundByMatrix(const float* matrix, const float* x, float* y, int rows, int columns)
{
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0;
    for (int row = 0; row < rows; row++)
        sum += matrix[size_t(row) * columns + column] * x[row];
    y[column] = sum;
}

void launch(float* a, float* b, float* c)
{
    naive<<<dim3(64, 64), dim3(16, 16)>>>(a, b, c, 1024);
    tiled<<<dim3(64, 64), dim3(16, 16)>>>(a, b, c, 1024);
    boundByMatrix<<<1024, 256>>>(a, b, c, 4096, 262144);
}
