#include "Watchdog.h"

#include "Driver.h"

#include <sstream>
#include <thread>

namespace heddle {

namespace {

constexpr std::chrono::milliseconds pollInterval{2};

std::string shortName(const std::string& kernel)
{
    return "'" + kernel.substr(0, kernel.rfind('(')) + "'";
}

void repeatForever(std::function<void()> step)
{
    std::thread([step = std::move(step)] {
        isInsideCapture = true;
        for (;; std::this_thread::sleep_for(pollInterval))
            step();
    }).detach();
}

} // namespace

Watchdog::Watchdog(double timeoutSeconds, Handler onTrouble)
    : m_timeout(timeoutSeconds)
    , m_onTrouble(std::move(onTrouble))
{
    repeatForever([this] { poll(); });
    repeatForever([this] { checkDeadline(); });
}

void Watchdog::follow(CUcontext context, CUstream stream, const std::string& kernel)
{
    CUevent event = nullptr;
    std::unique_lock lock(m_mutex);
    if (std::vector<CUevent>& spare = m_spareEvents[context]; !spare.empty()) {
        event = spare.back();
        spare.pop_back();
    }
    lock.unlock();
    if ((!event && DRIVER(cuEventCreate)(&event, CU_EVENT_DISABLE_TIMING)) || DRIVER(cuEventRecord)(event, stream))
        return;
    lock.lock();
    if (m_pending.empty())
        m_lastProgress = Clock::now();
    m_pending.push_back({context, event, kernel});
    m_lastKernel = kernel;
}

void Watchdog::reportFault(CUresult status)
{
    std::unique_lock lock(m_mutex);
    const bool isCertain = m_pending.empty() || m_pending.front().kernel == m_lastKernel;
    const std::string culprit =
        isCertain ? shortName(m_lastKernel) : shortName(m_pending.front().kernel) + ", or one launched after it,";
    lock.unlock();
    m_onTrouble("the kernel " + culprit + " failed: " + errorText(status), false);
}

bool Watchdog::poll()
{
    const std::scoped_lock polling(m_pollMutex);
    for (;;) {
        std::unique_lock lock(m_mutex);
        if (m_pending.empty())
            return false;
        CUevent event = m_pending.front().event;
        lock.unlock();

        // Without this, asking about an event would spoil a graph that another thread is recording.
        CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED;
        DRIVER(cuThreadExchangeStreamCaptureMode)(&mode);
        const CUresult status = DRIVER(cuEventQuery)(event);
        DRIVER(cuThreadExchangeStreamCaptureMode)(&mode);
        if (status == CUDA_ERROR_NOT_READY)
            return true;
        if (isKernelFault(status))
            reportFault(status);

        lock.lock();
        m_spareEvents[m_pending.front().context].push_back(event);
        m_pending.pop_front();
        m_lastProgress = Clock::now();
    }
}

void Watchdog::checkDeadline()
{
    std::unique_lock lock(m_mutex);
    if (m_pending.empty() || Clock::now() - m_lastProgress < m_timeout)
        return;
    std::ostringstream sentence;
    sentence << "the kernel " << shortName(m_pending.front().kernel) << " did not end within " << m_timeout.count()
             << " s; if it needs longer, raise --kernel-timeout";
    lock.unlock();
    m_onTrouble(sentence.str(), true);
}

void Watchdog::drain()
{
    while (poll())
        std::this_thread::sleep_for(pollInterval);
    const std::scoped_lock lock(m_mutex);
    m_spareEvents.clear();
}

} // namespace heddle
