// Times the analysis of a generated file as the editor runs it: once when it opens, then after each edit.
#include "core/analyze/Analyzer.h"
#include "core/analyze/Parsing.h"

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <filesystem>
#include <fmt/format.h>
#include <fstream>
#include <unistd.h>

using namespace heddle;

namespace {

constexpr int smallLines = 500;
constexpr int growth = 10;
constexpr int edits = 15;
constexpr double firstLimitMs = 1500;
constexpr double editLimitMs = 100;
constexpr double growthAllowance = 1.2;

constexpr std::string_view head = R"(#include <cstdio>
#include <cstdlib>
#include <vector>
#include <cuda_runtime.h>

#define TILE 16
#define AT(row, column) ((row) * n + (column))
#define CHECK(call) do { if ((call) != cudaSuccess) { fprintf(stderr, "line %d\n", __LINE__); exit(1); } } while (0)

__device__ int clampIndex(int value, int size)
{
    return min(max(value, 0), size - 1);
}
)";

// Three kernels and their host code. `$` stands for the copy's number.
constexpr std::string_view part = R"(
__global__ void multiply$(const float* a, const float* b, float* c, int n)
{
    __shared__ float left[TILE][TILE], right[TILE][TILE];
    int tx = threadIdx.x, ty = threadIdx.y;
    int row = blockIdx.y * TILE + ty, column = blockIdx.x * TILE + tx;
    float sum = 0;
    for (int start = 0; start < n; start += TILE) {
        left[ty][tx] = a[AT(row, start + tx)];
        right[ty][tx] = b[AT(start + ty, column)];
        __syncthreads();
        for (int k = 0; k < TILE; k++)
            sum += left[ty][k] * right[k][tx];
        __syncthreads();
    }
    c[AT(row, column)] = sum;
}

__global__ void blur$(const float* in, const float* weights, float* out, int n)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= n || y >= n)
        return;
    out[AT(x, y)] = 0;
    for (int dy = -2; dy <= 2; dy++) {
        for (int dx = -2; dx <= 2; dx++)
            out[AT(x, y)] += weights[(dy + 2) * 5 + dx + 2] * in[AT(clampIndex(x + dx, n), clampIndex(y + dy, n))];
    }
}

template <class T>
__global__ void sum$(const T* in, T* total, int n)
{
    __shared__ T partial[256];
    T mine = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        mine += in[i];
    partial[threadIdx.x] = mine;
    __syncthreads();
    for (int half = blockDim.x / 2; half > 0; half /= 2) {
        if (threadIdx.x < half)
            partial[threadIdx.x] += partial[threadIdx.x + half];
        __syncthreads();
    }
    if (threadIdx.x == 0)
        atomicAdd(total, partial[0]);
}

void run$(int n)
{
    std::vector<float> host(size_t(n) * n, 1.0f);
    float *a, *b, *c;
    CHECK(cudaMalloc(&a, host.size() * sizeof(float)));
    CHECK(cudaMalloc(&b, host.size() * sizeof(float)));
    CHECK(cudaMalloc(&c, host.size() * sizeof(float)));
    CHECK(cudaMemcpy(a, host.data(), host.size() * sizeof(float), cudaMemcpyHostToDevice));
    dim3 block(TILE, TILE);
    dim3 grid((n + TILE - 1) / TILE, (n + TILE - 1) / TILE);
    multiply$<<<grid, block>>>(a, a, b, n);
    blur$<<<grid, block>>>(b, a, c, n);
    sum$<<<512, 256>>>(c, a, n * n);
    CHECK(cudaMemcpy(host.data(), a, sizeof(float), cudaMemcpyDeviceToHost));
    printf("%g\n", host[0]);
}
)";

std::string generateSource(int lines)
{
    std::string source(head);
    std::string calls;
    for (int copy = 0; std::ranges::count(source, '\n') + copy < lines; ++copy) {
        source += replacedAll(part, "$", std::to_string(copy));
        calls += fmt::format("    run{}(n);\n", copy);
    }
    return source + "\nint main(int argc, char** argv)\n{\n    int n = argc > 1 ? atoi(argv[1]) : 1024;\n" + calls
        + "}\n";
}

struct Timing {
    double totalMs = 0;
    size_t kernels = 0;
};

Timing analyze(Analyzer& analyzer, const std::string& path, const std::string& source)
{
    const auto start = std::chrono::steady_clock::now();
    const Result<Analysis> analysis = analyzer.analyze({path, source}, {.device = "H100"});
    if (!analysis || !analysis->program->errors.empty()) {
        fmt::print(stderr, "{}\n", (analysis ? describeErrors(*analysis->program) : analysis.error()).message);
        std::exit(EXIT_FAILURE);
    }
    return {std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count(),
            analysis->kernels.size()};
}

struct Latency {
    double firstMs = 0;
    double editMs = 0; ///< the median
};

Latency measure(int lines)
{
    const std::string source = generateSource(lines);
    const std::string path = std::filesystem::temp_directory_path() / fmt::format("heddle-latency-{}.cu", getpid());
    std::ofstream(path) << source;
    Analyzer analyzer(Analyzer::Use::Repeatedly);
    const Timing first = analyze(analyzer, path, source);
    std::vector<Timing> later;
    later.reserve(edits);
    for (int edit = 1; edit <= edits; ++edit)
        later.push_back(
            analyze(analyzer, path, replacedAll(source, "float sum = 0;", fmt::format("float sum = {};", edit))));
    std::filesystem::remove(path);
    std::ranges::sort(later, {}, &Timing::totalMs);
    const Timing& median = later[edits / 2];
    fmt::print("{:5} lines, {:3} kernels: first {:5.0f} ms; after an edit {:4.0f} ms ({:.0f} to {:.0f})\n",
               std::ranges::count(source, '\n'), first.kernels, first.totalMs, median.totalMs, later.front().totalMs,
               later.back().totalMs);
    return {first.totalMs, median.totalMs};
}

} // namespace

int main()
{
    const Latency small = measure(smallLines);
    const Latency large = measure(growth * smallLines);
    const double ratio = std::max(large.firstMs / small.firstMs, large.editMs / small.editMs);
    const bool isMet =
        small.firstMs <= firstLimitMs && small.editMs <= editLimitMs && ratio <= growth * growthAllowance;
    fmt::print("{} times the file takes {:.1f} times as long\nThe limits ({} ms, {} ms, linear growth) are {}.\n",
               growth, ratio, firstLimitMs, editLimitMs, isMet ? "met" : "missed");
    return isMet ? EXIT_SUCCESS : EXIT_FAILURE;
}
