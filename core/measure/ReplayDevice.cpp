#include "ReplayDevice.h"

#include <algorithm>

namespace heddle {

namespace {
constexpr Worker::Seconds loadDeadline{300};
}

ReplayDevice::ReplayDevice(const Toolchain& toolchain, bool runsCubins, std::stop_token stop)
    : m_worker(toolchain)
    , m_runsCubins(runsCubins)
    , m_stop(std::move(stop))
{
}

void ReplayDevice::use(const LoadSnapshot& request)
{
    m_snapshot = &request;
}

uint32_t ReplayDevice::idOf(const std::shared_ptr<const Binary>& binary, const std::vector<VariablePtr>& variables)
{
    // Plans that compile to the same code share an id.
    const std::string& image = m_runsCubins ? binary->cubin : binary->ptx;
    const auto known = std::ranges::find(m_kernels, image, &LoadKernel::image);
    if (known != m_kernels.end())
        return known->id;
    LoadKernel& kernel = m_kernels.emplace_back(LoadKernel{uint32_t(m_kernels.size()), image, binary->kernelSymbol});
    for (size_t index = 0; index < variables.size(); ++index)
        kernel.variables.push_back({variables[index]->symbol, binary->variableSymbols[index]});
    return kernel.id;
}

Result<Done, WorkerFailure> ReplayDevice::prepare(const std::vector<Launch>& launches)
{
    if (!m_worker.isRunning()) {
        m_loadedFile.clear();
        m_loadedKernels.clear();
    }
    if (m_loadedFile != m_snapshot->snapshot.file) {
        m_loadedFile.clear();
        if (const auto loaded = m_worker.ask(*m_snapshot, loadDeadline, m_stop); !loaded)
            return loaded.error();
        m_loadedFile = m_snapshot->snapshot.file;
    }
    for (const Launch& launch : launches) {
        if (m_loadedKernels.contains(launch.kernel))
            continue;
        if (const auto loaded = m_worker.ask(m_kernels[launch.kernel], loadDeadline, m_stop); !loaded)
            return loaded.error();
        m_loadedKernels.insert(launch.kernel);
    }
    return Done{};
}

Result<Outcome, WorkerFailure> ReplayDevice::check(const Check& request, Worker::Seconds deadline)
{
    if (const auto prepared = prepare({request.launch, request.reference.value_or(request.launch)}); !prepared)
        return prepared.error();
    return m_worker.ask(request, deadline, m_stop);
}

Result<Timings, WorkerFailure> ReplayDevice::time(const Time& request, Worker::Seconds deadline)
{
    if (const auto prepared = prepare(request.launches); !prepared)
        return prepared.error();
    return m_worker.ask(request, deadline, m_stop);
}

Result<Counts, WorkerFailure> ReplayDevice::count(const Count& request, Worker::Seconds deadline)
{
    if (const auto prepared = prepare({request.launch}); !prepared)
        return prepared.error();
    return m_worker.ask(request, deadline, m_stop);
}

} // namespace heddle
