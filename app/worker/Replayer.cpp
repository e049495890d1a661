#include "Replayer.h"

#include <algorithm>

namespace heddle {

Acknowledged Replayer::serve(const LoadSnapshot& request)
{
    if (!m_start) {
        require(cudaEventCreate(&m_start));
        require(cudaEventCreate(&m_stop));
    }
    m_arena.emplace(request);
    m_flushesCache = request.flushesCache;
    return {};
}

Acknowledged Replayer::serve(const LoadKernel& request)
{
    cudaLibrary_t library = nullptr;
    Kernel kernel;
    require(cudaLibraryLoadData(&library, request.image.c_str(), nullptr, nullptr, 0, nullptr, nullptr, 0));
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

double Replayer::run(const Launch& launch)
{
    const Kernel& kernel = m_kernels.at(launch.kernel);
    std::vector<std::string> values = launch.arguments;
    std::vector<void*> arguments;
    for (std::string& value : values) {
        m_arena->relocate(value);
        arguments.push_back(value.data());
    }
    const auto shape = [](const Dim3& sizes) { return dim3(sizes[0], sizes[1], sizes[2]); };

    copyVariables(kernel, true);
    if (m_flushesCache)
        m_tools.flushCache();
    m_tools.pause();
    require(cudaEventRecord(m_start));
    require(cudaLaunchKernel(kernel.handle, shape(launch.grid), shape(launch.block), arguments.data(),
                             launch.sharedBytes, nullptr));
    require(cudaEventRecord(m_stop));
    copyVariables(kernel, false);
    require(cudaEventSynchronize(m_stop));
    float ms = 0;
    require(cudaEventElapsedTime(&ms, m_start, m_stop));
    return ms;
}

} // namespace heddle
