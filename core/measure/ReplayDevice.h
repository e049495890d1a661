#pragma once

#include "core/jit/VariantBuilder.h"

namespace heddle {

/// The GPU, through a worker that is given its snapshot and kernels again after each crash.
class ReplayDevice {
public:
    /// Without `runsCubins`, the driver compiles each variant's PTX, as it will the program's.
    ReplayDevice(const Toolchain& toolchain, bool runsCubins, std::stop_token stop);

    /// Later requests run on this. `request` must outlive them.
    void use(const LoadSnapshot& request);
    /// The id that a Launch names this binary by.
    uint32_t idOf(const std::shared_ptr<const Binary>& binary, const std::vector<VariablePtr>& variables);

    Result<Outcome, WorkerFailure> check(const Check& request, Worker::Seconds deadline);
    Result<Timings, WorkerFailure> time(const Time& request, Worker::Seconds deadline);
    Result<Counts, WorkerFailure> count(const Count& request, Worker::Seconds deadline);

private:
    Result<Done, WorkerFailure> prepare(const std::vector<Launch>& launches);

    Worker m_worker;
    bool m_runsCubins;
    std::stop_token m_stop;
    const LoadSnapshot* m_snapshot = nullptr;
    std::string m_loadedFile;
    std::vector<LoadKernel> m_kernels;
    std::set<uint32_t> m_loadedKernels;
};

} // namespace heddle
