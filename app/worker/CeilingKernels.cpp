#include "CeilingKernels.h"

#include "Platform.h"
#include "Stopwatch.h"
#include "ToolKernels.h"

#include <algorithm>
#include <limits>

namespace heddle {

namespace {

constexpr unsigned threadsPerBlock = 256;
// Many waves, so that the last one's idle time hardly counts.
constexpr unsigned blocksPerMultiprocessor = 48;
constexpr int samples = 12;
constexpr double longEnoughMs = 3;
constexpr int maxSteps = 1 << 14;
constexpr int fmasPerStep = 8 * 32; // as in the source below
constexpr uint64_t bytesPerCopyThread = 16;
constexpr uint64_t copyBytes = uint64_t{1} << 30; // many times any L2

constexpr const char* source = R"(
// Eight independent chains keep the pipeline full.
template <class Real>
__device__ void multiplyAdd(int steps, Real factor, Real* sink)
{
    Real chains[8];
    for (int chain = 0; chain < 8; ++chain)
        chains[chain] = threadIdx.x + chain;
    for (int step = 0; step < steps; ++step) {
#pragma unroll
        for (int i = 0; i < 8 * 32; ++i)
            chains[i % 8] = fma(chains[i % 8], factor, Real(1));
    }
    Real sum = 0;
    for (int chain = 0; chain < 8; ++chain)
        sum += chains[chain];
    if (sum < 0) // Never, but the compiler must compute the sum to know.
        *sink = sum;
}

extern "C" __global__ void singles(int steps, float factor, float* sink) { multiplyAdd(steps, factor, sink); }
extern "C" __global__ void doubles(int steps, double factor, double* sink) { multiplyAdd(steps, factor, sink); }

extern "C" __global__ void copy(const uint4* from, uint4* to)
{
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    to[i] = from[i];
}

extern "C" __global__ void nothing() { }
)";

class CeilingKernels {
public:
    /// The best of several runs, timed as replays are.
    double bestMs(const char* name, unsigned blocks, std::vector<void*> arguments, int runs = samples) const
    {
        cudaKernel_t kernel = nullptr;
        require(cudaLibraryGetKernel(&kernel, m_library, name));
        double best = std::numeric_limits<double>::max();
        for (int run = 0; run < runs; ++run) {
            m_tools.pause();
            best = std::min(best, m_stopwatch.millisecondsOf([&] {
                require(cudaLaunchKernel(kernel, dim3(blocks), dim3(threadsPerBlock), arguments.data(), 0, nullptr));
            }));
        }
        return best;
    }

    template <class Real>
    double flopsPerSecond(const char* name) const
    {
        const unsigned blocks = unsigned(m_device.multiprocessors) * blocksPerMultiprocessor;
        int steps = 1;
        Real factor = 0.75;
        Real* sink = nullptr;
        const std::vector<void*> arguments{&steps, &factor, &sink};
        // Rates differ a hundredfold between cards, so the work grows until it can be timed.
        while (steps < maxSteps && bestMs(name, blocks, arguments, 2) < longEnoughMs)
            steps *= 2;
        return 2.0 * fmasPerStep * steps * blocks * threadsPerBlock / bestMs(name, blocks, arguments) * 1000;
    }

    double copyBytesPerSecond() const
    {
        size_t freeBytes = 0;
        size_t totalBytes = 0;
        require(cudaMemGetInfo(&freeBytes, &totalBytes));
        const uint64_t bytesPerBlock = bytesPerCopyThread * threadsPerBlock;
        const auto blocks = unsigned(std::min<uint64_t>(copyBytes, freeBytes / 4) / bytesPerBlock);
        const uint64_t bytes = blocks * bytesPerBlock;
        const DeviceMemory memory = allocate(2 * bytes);
        char* from = memory.get();
        char* to = from + bytes;
        require(cudaMemset(from, 1, bytes));
        return 2.0 * double(bytes) / bestMs("copy", blocks, {&from, &to}) * 1000;
    }

private:
    DeviceProperties m_device = describePlatform().device;
    ToolKernels m_tools;
    cudaLibrary_t m_library = loadOwnKernels(source, m_device.architecture);
    Stopwatch m_stopwatch;
};

} // namespace

Ceilings measureCeilings()
{
    const CeilingKernels kernels;
    return {.singleFlopsPerSecond = kernels.flopsPerSecond<float>("singles"),
            .doubleFlopsPerSecond = kernels.flopsPerSecond<double>("doubles"),
            .copyBytesPerSecond = kernels.copyBytesPerSecond(),
            .emptyLaunchMs = kernels.bestMs("nothing", 1, {})};
}

} // namespace heddle
