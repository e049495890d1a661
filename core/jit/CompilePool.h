#pragma once

#include "analysis/rewrites/TunedKernel.h"
#include "core/project/Project.h"
#include "core/worker/Worker.h"

#include <condition_variable>
#include <deque>
#include <functional>
#include <future>

class QThread;

namespace heddle {

/// Compiles device units with a project's flags, through one worker.
class Compiler {
public:
    enum class Output : uint8_t {
        Binary,
        AnnotatedPtx, ///< PTX alone, with line information
    };

    Compiler(const Toolchain& toolchain, std::vector<std::string> flags, int architecture, std::stop_token stop);

    /// Fails with the compiler's first error.
    Result<Binary> compile(const DeviceUnit& unit, Output output, const std::vector<std::string>& variableNames = {});

private:
    Worker m_worker;
    std::vector<std::string> m_flags;
    int m_architecture;
    std::stop_token m_stop;
};

/// Runs tasks that compile, one on each core. Destroying it stops those that run and drops the rest.
class CompilePool {
public:
    CompilePool(Toolchain toolchain, const Project& project, int architecture, const std::stop_token& stop);
    ~CompilePool();
    CompilePool(const CompilePool&) = delete;
    CompilePool& operator=(const CompilePool&) = delete;

    /// How many tasks run at once.
    static size_t width();

    template <class Task>
    auto submit(Task task)
    {
        using Value = std::invoke_result_t<Task, Compiler&>;
        auto packaged = std::make_shared<std::packaged_task<Value(Compiler&)>>(std::move(task));
        std::shared_future<Value> result = packaged->get_future();
        enqueue([packaged](Compiler& compiler) { (*packaged)(compiler); });
        return result;
    }

private:
    void enqueue(std::function<void(Compiler&)> task);
    void serve();

    Toolchain m_toolchain;
    std::vector<std::string> m_flags;
    int m_architecture;
    std::stop_source m_stop; ///< fails every compile from then on, so that waiting tasks end quickly
    std::stop_callback<std::function<void()>> m_forwardStop;
    std::mutex m_mutex;
    std::condition_variable m_wake;
    std::deque<std::function<void(Compiler&)>> m_tasks;
    size_t m_idleThreads = 0;
    bool m_isClosing = false;
    std::vector<std::unique_ptr<QThread>> m_threads;
};

} // namespace heddle
