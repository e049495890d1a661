#pragma once

#include "Messages.h"
#include "core/build/Toolchain.h"

#include <chrono>
#include <memory>
#include <stop_token>

namespace heddle {

class ChildProcess;

struct WorkerFailure {
    enum class Kind : uint8_t {
        Refused, ///< the worker answered with an error, and lives on
        Crashed,
        TimedOut,
        Cancelled,
    };

    Kind kind = Kind::Refused;
    std::string message;
};

/// A heddle-worker process, started on first use and again after it was lost. It belongs to one thread.
class Worker {
public:
    using Seconds = std::chrono::duration<double>;

    explicit Worker(Toolchain toolchain);
    ~Worker();
    Worker(const Worker&) = delete;
    Worker& operator=(const Worker&) = delete;

    template <class Question>
    Result<typename Question::Reply, WorkerFailure> ask(Question question, Seconds deadline,
                                                        const std::stop_token& stop)
    {
        Result<WorkerReply, WorkerFailure> reply = exchange(std::move(question), deadline, stop);
        if (!reply)
            return reply.error();
        if (auto* answer = std::get_if<typename Question::Reply>(&*reply))
            return std::move(*answer);
        return lose(WorkerFailure::Kind::Crashed, "the worker answered another question");
    }

    void start();
    /// Ends the process, and with it whatever it had loaded.
    void end();
    bool isRunning() const { return m_process != nullptr; }

private:
    Result<WorkerReply, WorkerFailure> exchange(const WorkerRequest& request, Seconds deadline,
                                                const std::stop_token& stop);
    WorkerFailure lose(WorkerFailure::Kind kind, std::string message);

    Toolchain m_toolchain;
    std::unique_ptr<ChildProcess> m_process;
};

/// The driver, the GPU and the run-time compiler, asked of a worker that then ends.
Result<Platform> describePlatform(const Toolchain& toolchain, const std::stop_token& stop = {});

} // namespace heddle
