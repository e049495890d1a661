#include "Worker.h"

#include "analysis/support/Text.h"
#include "core/process/ChildProcess.h"
#include "core/process/Serial.h"

#include <fmt/format.h>

namespace heddle {

namespace {
// A driver that is not kept loaded takes seconds for each GPU to start.
constexpr Worker::Seconds driverStartDeadline{60};
} // namespace

Worker::Worker(Toolchain toolchain)
    : m_toolchain(std::move(toolchain))
{
}

Worker::~Worker() = default;

void Worker::start()
{
    if (m_process)
        return;
    m_process = std::make_unique<ChildProcess>();
    m_process->setProcessEnvironment(m_toolchain.environment());
    m_process->launch(m_toolchain.worker, {});
}

void Worker::end()
{
    m_process.reset();
}

WorkerFailure Worker::lose(WorkerFailure::Kind kind, std::string message)
{
    end();
    return {kind, std::move(message)};
}

Result<WorkerReply, WorkerFailure> Worker::exchange(const WorkerRequest& request, Seconds deadline,
                                                    const std::stop_token& stop)
{
    using Kind = WorkerFailure::Kind;
    if (stop.stop_requested())
        return WorkerFailure{Kind::Cancelled, cancelled.message};
    start();
    if (m_process->error() == QProcess::FailedToStart)
        return lose(Kind::Crashed,
                    m_toolchain.worker.toStdString()
                        + " could not be started: " + m_process->errorString().toStdString());

    const std::string bytes = toBytes(request);
    MessageHeader header{.bytes = uint32_t(bytes.size())};
    m_process->write(reinterpret_cast<const char*>(&header), sizeof header);
    m_process->write(bytes.data(), qint64(bytes.size()));

    const auto until = std::chrono::steady_clock::now() + deadline;
    const auto isComplete = [&] {
        return m_process->peek(reinterpret_cast<char*>(&header), sizeof header) == sizeof header
            && (header.version != protocolVersion
                || m_process->bytesAvailable() >= qint64(sizeof header) + header.bytes);
    };
    while (!isComplete()) {
        if (stop.stop_requested())
            return lose(Kind::Cancelled, cancelled.message);
        if (m_process->state() == QProcess::NotRunning) {
            const std::string said = m_process->readAllStandardError().trimmed().toStdString();
            return lose(Kind::Crashed,
                        fmt::format("the worker {}{}{}", m_process->describeExit(), said.empty() ? "" : ": ", said));
        }
        if (std::chrono::steady_clock::now() > until)
            return lose(Kind::TimedOut, fmt::format("it did not end within {:.3g} s", deadline.count()));
        m_process->waitForReadyRead(ChildProcess::pollMs);
    }

    m_process->skip(sizeof header);
    std::optional<WorkerReply> reply = header.version == protocolVersion
        ? fromBytes<WorkerReply>(m_process->read(header.bytes).toStdString())
        : std::nullopt;
    if (!reply)
        return lose(Kind::Crashed, "the worker's answer cannot be read; it may belong to another version of Heddle");
    if (const auto* failure = std::get_if<Failure>(&*reply))
        return failure->isFatal ? lose(Kind::Crashed, failure->message)
                                : WorkerFailure{Kind::Refused, failure->message};
    return std::move(*reply);
}

Result<Platform> describePlatform(const Toolchain& toolchain, const std::stop_token& stop)
{
    const auto platform = Worker(toolchain).ask(DescribePlatform{}, driverStartDeadline, stop);
    if (!platform)
        return Error{platform.error().message};
    return *platform;
}

} // namespace heddle
