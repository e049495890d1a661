#include "CompilePool.h"

#include "core/build/Flags.h"

#include <QThread>
#include <fmt/format.h>

namespace heddle {

namespace {

constexpr Worker::Seconds compileDeadline{60};
// Each worker holds about 100 MB.
constexpr int maxWorkers = 32;

std::string firstError(const std::string& log)
{
    for (const std::string_view line : split(log, '\n')) {
        if (line.contains("error"))
            return std::string(trimmed(line));
    }
    return log;
}

} // namespace

Compiler::Compiler(const Toolchain& toolchain, std::vector<std::string> flags, int architecture, std::stop_token stop)
    : m_worker(toolchain)
    , m_flags(std::move(flags))
    , m_architecture(architecture)
    , m_stop(std::move(stop))
{
}

Result<Binary> Compiler::compile(const DeviceUnit& unit, Output output, const std::vector<std::string>& variableNames)
{
    Compile request{unit.source, unit.kernelName, variableNames, m_flags};
    request.options.push_back(fmt::format("-arch={}_{}", output == Output::Binary ? "sm" : "compute", m_architecture));
    if (output == Output::AnnotatedPtx)
        request.options.emplace_back("-lineinfo");
    auto binary = m_worker.ask(std::move(request), compileDeadline, m_stop);
    if (!binary)
        return Error{firstError(binary.error().message)};
    return std::move(*binary);
}

CompilePool::CompilePool(Toolchain toolchain, const Project& project, int architecture, const std::stop_token& stop)
    : m_toolchain(std::move(toolchain))
    , m_flags(nvrtcFlagsOf(project, m_toolchain.cudaRoot.toStdString()))
    , m_architecture(architecture)
    , m_forwardStop(stop, [this] { m_stop.request_stop(); })
{
}

CompilePool::~CompilePool()
{
    m_stop.request_stop();
    {
        const std::scoped_lock lock(m_mutex);
        m_isClosing = true;
    }
    m_wake.notify_all();
    for (const std::unique_ptr<QThread>& thread : m_threads)
        thread->wait();
}

size_t CompilePool::width()
{
    return size_t(std::min(QThread::idealThreadCount(), maxWorkers));
}

void CompilePool::enqueue(std::function<void(Compiler&)> task)
{
    const std::scoped_lock lock(m_mutex);
    m_tasks.push_back(std::move(task));
    if (m_tasks.size() > m_idleThreads && m_threads.size() < width())
        m_threads.emplace_back(QThread::create([this] { serve(); }))->start();
    m_wake.notify_one();
}

void CompilePool::serve()
{
    Compiler compiler(m_toolchain, m_flags, m_architecture, m_stop.get_token());
    for (std::unique_lock lock(m_mutex);; lock.lock()) {
        ++m_idleThreads;
        m_wake.wait(lock, [this] { return m_isClosing || !m_tasks.empty(); });
        --m_idleThreads;
        if (m_isClosing)
            return;
        const std::function<void(Compiler&)> task = std::move(m_tasks.front());
        m_tasks.pop_front();
        lock.unlock();
        task(compiler);
    }
}

} // namespace heddle
