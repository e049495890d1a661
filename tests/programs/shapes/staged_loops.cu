// Loops whose loads a block could fetch together, and near misses where it must not.
// args: 37 41 | 70 16 | 5 3 | 33 0
#include <cstdio>
#include <cstdlib>
#include <vector>

struct Body { float position, mass, force; };

// Some rows are skipped, and the last rows of the grid do not exist.
__global__ void some_rows(float *out, const float *table, const float *weights, int n, int steps)
{
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= n || row % 3 == 1) return;
    float sum = 0;
    int k;
    for (k = 1; k <= steps; ++k) sum += table[row * steps + k - 1] * weights[steps - k];
    out[row] = sum + k;
}

__global__ void gathers_rows(float *out, const float *table, const int *rows, int n, int steps)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        const float *row = table + rows[i] % n * steps;
        for (int pass = 0; pass < 2; pass++) {
            float best = 0;
            for (int k = pass; k < steps; k++)
                if (row[k] > best) best = row[k];
            out[i] += best;
        }
    }
}

__global__ void lower_triangle(float *out, const float *a, int n, int steps)
{
    int i = blockIdx.y * blockDim.y + threadIdx.y, j = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n || j > i) return;
    float sum = 0;
    for (unsigned k = 0; k < steps; k++) sum += a[i * steps + k] * a[k * n + j];
    out[i * n + j] = sum;
}

__global__ void own_array(Body *bodies, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float force = 0;
    for (int j = 0; j < n; j++) force += (bodies[j].position - bodies[i].position) * bodies[j].mass;
    bodies[i].force = force;
}

// The load past the row's end never happens.
__global__ void guarded_load(float *out, const float *table, int n, int steps)
{
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= n) return;
    float sum = 0;
    for (int k = 0; k < 2 * steps; k++) sum += k < steps ? table[row * steps + k] : 1;
    out[row] += sum;
}

__global__ void uneven_rows(float *out, const float *table, const int *rows, int n, int steps)
{
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= n) return;
    float sum = 0;
    for (int k = 0; k < rows[row] % (steps + 1); k++) sum += table[row * steps + k];
    out[row] += sum;
}

__global__ void divides(int *out, const int *rows, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    int sum = 0, divisor = i + 1;
    for (int k = 0; k < n; k++) sum += rows[k] / divisor;
    out[i] = sum;
}

// Its first 256 counters fit a block's own copy, and the rest do not.
__global__ void counts(int *bins, const int *rows, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    atomicAdd(bins + rows[i] % 300, i % 2 ? 2 : -1);
    if (i % 4 == 0) atomicAdd(&bins[0], 1);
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
    const int n = atoi(argv[1]), steps = atoi(argv[2]), blocks = (n + 15) / 16;
    float *out = upload<float>(n * n), *table = upload<float>(n * steps + 1), *weights = upload<float>(steps + 1);
    int *rows = upload<int>(n), *sums = upload<int>(n), *bins = upload<int>(300);
    Body *bodies = (Body *)upload<float>(3 * n);

    lower_triangle<<<dim3(blocks, (n + 3) / 4), dim3(16, 4)>>>(out, table, n, steps);
    digest(out, n * n);
    some_rows<<<blocks, 16>>>(out, table, weights, n, steps);
    gathers_rows<<<blocks, 16>>>(out, table, rows, n, steps);
    guarded_load<<<blocks, 16>>>(out, table, n, steps);
    uneven_rows<<<blocks, 16>>>(out, table, rows, n, steps);
    own_array<<<blocks, 16>>>(bodies, n);
    divides<<<blocks, 16>>>(sums, rows, n);
    counts<<<blocks, 16>>>(bins, rows, n);
    digest(out, n);
    digest(bodies, n);
    digest(sums, n);
    digest(bins, 300);
}
