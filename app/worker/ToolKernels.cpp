#include "ToolKernels.h"

#include "Compiler.h"
#include "Platform.h"

namespace heddle {

namespace {

constexpr unsigned threadsPerBlock = 256;
constexpr unsigned blocksPerMultiprocessor = 8;

constexpr const char* toolSource = R"(
typedef unsigned long long Word;
struct Tally { Word hash, nanCount, zeroCount, distance, magnitude; };
struct Numbers { char* first; Word count, stride; unsigned bytes; };
#define FOR_EACH(i, count) \
    for (Word i = blockIdx.x * Word(blockDim.x) + threadIdx.x; i < (count); i += Word(gridDim.x) * blockDim.x)

// A bijection in which every bit moves every other.
__device__ Word mix(Word x)
{
    x = (x ^ (x >> 32)) * 0x9e3779b97f4a7c15ULL;
    x = (x ^ (x >> 29)) * 0xbf58476d1ce4e5b9ULL;
    return x ^ (x >> 32);
}

__device__ void addUp(Word* total, Word value)
{
    for (int lanes = 16; lanes > 0; lanes /= 2)
        value += __shfl_down_sync(~0U, value, lanes);
    if (threadIdx.x % 32 == 0 && value != 0)
        atomicAdd(total, value);
}

__device__ double numberAt(const char* place, unsigned bytes)
{
    return bytes == 4 ? *(const float*)place : *(const double*)place;
}

extern "C" __global__ void hash(const ulonglong2* memory, Word bytes, Tally* tally)
{
    Word sum = 0;
    FOR_EACH(i, bytes / 16) {
        const ulonglong2 words = memory[i];
        sum += mix(mix(words.x + mix(i + 1)) + words.y);
    }
    addUp(&tally->hash, sum);
}

// Numbers shrink a little, so that those that become indices stay in range. Zeros hide products, so they grow.
extern "C" __global__ void perturb(Numbers numbers, Word salt)
{
    FOR_EACH(i, numbers.count) {
        char* place = numbers.first + i * numbers.stride;
        const double share = (mix(i * numbers.stride + salt) >> 11) * 0x1p-59;
        const double old = numberAt(place, numbers.bytes);
        const double now = old == 0 ? share : old * (1 - share);
        if (numbers.bytes == 4)
            *(float*)place = now;
        else
            *(double*)place = now;
    }
}

extern "C" __global__ void inspect(Numbers numbers, long long referenceOffset, Tally* tally)
{
    Word nans = 0, zeros = 0;
    double distance = 0, magnitude = 0;
    FOR_EACH(i, numbers.count) {
        const char* place = numbers.first + i * numbers.stride;
        const double value = numberAt(place, numbers.bytes);
        const double reference = numberAt(place + referenceOffset, numbers.bytes);
        nans += isnan(value);
        zeros += value == 0;
        distance = fmax(distance, isnan(value) != isnan(reference) ? 1e300 : fabs(value - reference));
        if (value != reference && isfinite(reference))
            magnitude = fmax(magnitude, fabs(reference));
    }
    addUp(&tally->nanCount, nans);
    addUp(&tally->zeroCount, zeros);
    if (distance > 0) // Positive doubles sort as their bits do.
        atomicMax(&tally->distance, Word(__double_as_longlong(distance)));
    if (magnitude > 0)
        atomicMax(&tally->magnitude, Word(__double_as_longlong(magnitude)));
}

extern "C" __global__ void flush(ulonglong2* zeros, Word bytes)
{
    FOR_EACH(i, bytes / 16) {
        if (zeros[i].x != 0)
            zeros[i].y = 1;
    }
}

extern "C" __global__ void pause()
{
    for (const long long start = clock64(); clock64() - start < 40000;) { }
}
)";

} // namespace

cudaLibrary_t loadOwnKernels(const char* source, int architecture)
{
    const WorkerReply reply = compile({.source = source, .options = {"-arch=sm_" + std::to_string(architecture)}});
    if (const auto* failure = std::get_if<Failure>(&reply))
        throw CudaError(failure->message);
    cudaLibrary_t library = nullptr;
    require(
        cudaLibraryLoadData(&library, std::get<Binary>(reply).cubin.data(), nullptr, nullptr, 0, nullptr, nullptr, 0));
    return library;
}

ToolKernels::ToolKernels()
{
    const DeviceProperties device = describePlatform().device;
    m_blocks = unsigned(device.multiprocessors) * blocksPerMultiprocessor;
    m_flushBytes = uint64_t(device.l2Bytes) * 2;
    m_library = loadOwnKernels(toolSource, device.architecture);
}

void ToolKernels::launch(const char* name, unsigned blocks, std::vector<void*> arguments) const
{
    cudaKernel_t kernel = nullptr;
    require(cudaLibraryGetKernel(&kernel, m_library, name));
    require(cudaLaunchKernel(kernel, dim3(blocks), dim3(threadsPerBlock), arguments.data(), 0, nullptr));
}

void ToolKernels::hash(const char* memory, uint64_t bytes, Tally* tally) const
{
    launch("hash", m_blocks, {&memory, &bytes, &tally});
}

void ToolKernels::perturb(Numbers numbers, uint64_t salt) const
{
    launch("perturb", m_blocks, {&numbers, &salt});
}

void ToolKernels::inspect(Numbers numbers, int64_t referenceOffset, Tally* tally) const
{
    launch("inspect", m_blocks, {&numbers, &referenceOffset, &tally});
}

void ToolKernels::flushCache()
{
    if (!m_flushMemory) {
        m_flushMemory = allocate(m_flushBytes);
        require(cudaMemset(m_flushMemory.get(), 0, m_flushBytes));
    }
    char* memory = m_flushMemory.get();
    launch("flush", m_blocks, {&memory, &m_flushBytes});
}

void ToolKernels::pause() const
{
    launch("pause", 1, {});
}

} // namespace heddle
