#pragma once

#include "Arena.h"
#include "RangeProfiler.h"
#include "Stopwatch.h"

namespace heddle {

/// Runs launches on a snapshot's memory. Its calls throw CudaError.
class Replayer {
public:
    Acknowledged serve(const LoadSnapshot& request);
    Acknowledged serve(const LoadKernel& request);
    Outcome serve(const Check& request);
    Timings serve(const Time& request);
    Counts serve(const Count& request);

private:
    struct DeviceVariable {
        std::string symbol; ///< in the snapshot
        void* address = nullptr;
        size_t bytes = 0;
    };
    struct Kernel {
        LoadKernel origin;
        cudaLibrary_t library = nullptr;
        cudaKernel_t handle = nullptr;
        std::vector<DeviceVariable> variables;
    };

    struct Copy {
        char* to = nullptr;
        std::span<char> from;
    };

    Copy copyFor(const Fill& fill, const Kernel& kernel) const;
    void prepare(bool perturbs);
    /// Returns the launch's time in milliseconds.
    double run(const Launch& launch);
    /// Gives the kernel its variables, and the cache its state.
    void setStage(const Kernel& kernel);
    /// A call that queues the launch with its fills, and nothing else.
    std::function<void()> launcherOf(const Launch& launch) const;
    void copyVariables(const Kernel& kernel, bool intoKernel);

    ToolKernels m_tools;
    std::optional<Arena> m_arena;
    std::map<uint32_t, Kernel> m_kernels;
    bool m_flushesCache = false;
    Stopwatch m_stopwatch;
    std::optional<RangeProfiler> m_profiler;
};

} // namespace heddle
