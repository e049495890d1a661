#include "Replayer.h"

#include "Cupti.h"

#include <algorithm>

namespace heddle {

Acknowledged Replayer::serve(const LoadSnapshot& request)
{
    m_arena.emplace(request);
    m_flushesCache = request.flushesCache;
    return {};
}

Acknowledged Replayer::serve(const LoadKernel& request)
{
    cudaLibrary_t library = nullptr;
    Kernel kernel{request};
    require(cudaLibraryLoadData(&library, request.image.c_str(), nullptr, nullptr, 0, nullptr, nullptr, 0));
    kernel.library = library;
    require(cudaLibraryGetKernel(&kernel.handle, library, request.symbol.c_str()));
    // This loads the code now, outside any timed launch.
    cudaFuncAttributes attributes{};
    require(cudaFuncGetAttributes(&attributes, kernel.handle));
    int sharedLimit = 0;
    require(cudaDeviceGetAttribute(&sharedLimit, cudaDevAttrMaxSharedMemoryPerBlockOptin, 0));
    require(cudaFuncSetAttribute(kernel.handle, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                 sharedLimit - int(attributes.sharedSizeBytes)));

    for (const auto& [captured, own] : request.variables) {
        DeviceVariable variable{captured};
        if (cudaLibraryGetGlobal(&variable.address, &variable.bytes, library, own.c_str()) == cudaSuccess)
            kernel.variables.push_back(variable);
    }
    m_kernels[request.id] = std::move(kernel);
    return {};
}

void Replayer::prepare(bool perturbs)
{
    m_arena->restoreAll();
    if (perturbs)
        m_arena->perturb(m_tools);
}

Outcome Replayer::serve(const Check& request)
{
    if (request.reference) {
        prepare(request.perturbs);
        run(*request.reference);
        m_arena->keepAsReference();
    }
    prepare(request.perturbs);
    m_arena->markStart(m_tools);
    const double ms = run(request.launch);
    return {m_arena->describe(m_tools, request.inspects, request.reference.has_value()), ms};
}

Timings Replayer::serve(const Time& request)
{
    Timings timings;
    timings.samplesMs.resize(request.launches.size());
    m_arena->restoreAll();
    for (uint32_t round = 0; round < request.rounds; ++round) {
        for (size_t index = 0; index < request.launches.size(); ++index) {
            m_arena->restoreChanged();
            timings.samplesMs[index].push_back(run(request.launches[index]));
        }
    }
    return timings;
}

Counts Replayer::serve(const Count& request)
{
    try {
        if (!m_profiler)
            m_profiler.emplace();
        // Some metrics patch the kernel's code, so it is loaded again where the profiler sees it.
        const Kernel& kernel = m_kernels.at(request.launch.kernel);
        serve(LoadKernel(kernel.origin));
        m_arena->restoreAll();
        run(request.launch);
        const auto restore = [&] {
            m_arena->restoreChanged();
            setStage(kernel);
        };
        return {.values = m_profiler->count(request.metrics, restore, launcherOf(request.launch))};
    } catch (const CuptiError& error) {
        return {.problem = error.what(),
                .lacksPermission = error.status == CUPTI_ERROR_INSUFFICIENT_PRIVILEGES
                    || error.status == CUPTI_ERROR_VIRTUALIZED_DEVICE_INSUFFICIENT_PRIVILEGES};
    }
}

void Replayer::copyVariables(const Kernel& kernel, bool intoKernel)
{
    for (const DeviceVariable& variable : kernel.variables) {
        const std::span<char> kept = m_arena->variable(variable.symbol);
        void* from = intoKernel ? kept.data() : variable.address;
        void* to = intoKernel ? variable.address : kept.data();
        if (!kept.empty())
            require(cudaMemcpyAsync(to, from, std::min(kept.size(), variable.bytes), cudaMemcpyDeviceToDevice));
    }
}

void Replayer::setStage(const Kernel& kernel)
{
    copyVariables(kernel, true);
    if (m_flushesCache)
        m_tools.flushCache();
}

Replayer::Copy Replayer::copyFor(const Fill& fill, const Kernel& kernel) const
{
    void* variable = nullptr;
    size_t variableBytes = 0;
    require(cudaLibraryGetGlobal(&variable, &variableBytes, kernel.library, fill.symbol.c_str()));
    const std::span<char> source = m_arena->restOfRegion(fill.source);
    if (source.empty() || fill.offset + fill.bytes > variableBytes)
        throw CudaError("its table cannot be copied to " + fill.symbol);
    return {static_cast<char*>(variable) + fill.offset, source.first(std::min<size_t>(fill.bytes, source.size()))};
}

std::function<void()> Replayer::launcherOf(const Launch& launch) const
{
    Launch moved = launch;
    for (std::string& value : moved.arguments)
        m_arena->relocate(value);
    const Kernel& kernel = m_kernels.at(launch.kernel);
    std::vector<Copy> copies;
    copies.reserve(launch.fills.size());
    for (const Fill& fill : launch.fills)
        copies.push_back(copyFor(fill, kernel));
    return [handle = kernel.handle, moved = std::move(moved), copies = std::move(copies)]() mutable {
        for (const Copy& copy : copies)
            require(cudaMemcpyAsync(copy.to, copy.from.data(), copy.from.size(), cudaMemcpyDeviceToDevice));
        std::vector<void*> arguments;
        arguments.reserve(moved.arguments.size());
        for (std::string& value : moved.arguments)
            arguments.push_back(value.data());
        const auto shape = [](const Dim3& sizes) { return dim3(sizes[0], sizes[1], sizes[2]); };
        require(cudaLaunchKernel(handle, shape(moved.grid), shape(moved.block), arguments.data(), moved.sharedBytes,
                                 nullptr));
    };
}

double Replayer::run(const Launch& launch)
{
    const Kernel& kernel = m_kernels.at(launch.kernel);
    const std::function<void()> launcher = launcherOf(launch);
    setStage(kernel);
    m_tools.pause();
    const double ms = m_stopwatch.millisecondsOf(launcher);
    copyVariables(kernel, false);
    return ms;
}

} // namespace heddle
