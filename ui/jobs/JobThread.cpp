#include "JobThread.h"

#include <QThread>
#include <utility>

namespace heddle::ui {

JobThread::JobThread()
    : m_thread(QThread::create([this] { serve(); }))
{
    // The analysis recurses as deeply as the source nests.
    m_thread->setStackSize(64 << 20);
    m_thread->start();
}

JobThread::~JobThread()
{
    abandon();
    {
        const std::scoped_lock lock(m_mutex);
        m_isClosing = true;
    }
    m_wakeUp.notify_one();
    m_thread->wait();
}

void JobThread::start(Job job)
{
    abandon();
    m_stop = std::stop_source();
    Reply reply = [this, revision = m_revision](std::function<void()> call) {
        auto callIfCurrent = [this, revision, call = std::move(call)] {
            if (revision == m_revision)
                call();
        };
        QMetaObject::invokeMethod(this, std::move(callIfCurrent), Qt::QueuedConnection);
    };

    const std::scoped_lock lock(m_mutex);
    m_pending = [this, job = std::move(job), reply = std::move(reply), stop = m_stop.get_token()] {
        try {
            job(reply, stop);
        } catch (const std::exception& exception) {
            reply([this, message = tr("Internal error: %1").arg(exception.what())] { emit broke(message); });
        }
    };
    m_wakeUp.notify_one();
}

void JobThread::abandon()
{
    ++m_revision;
    m_stop.request_stop();
    const std::scoped_lock lock(m_mutex);
    m_pending = nullptr;
}

// Not an event loop: a job that waits for its processes in a loop of its own would start the next job inside itself.
void JobThread::serve()
{
    for (;;) {
        std::unique_lock lock(m_mutex);
        m_wakeUp.wait(lock, [this] { return m_pending || m_isClosing; });
        if (m_isClosing)
            return;
        const std::function<void()> job = std::exchange(m_pending, nullptr);
        lock.unlock();
        job();
    }
}

} // namespace heddle::ui
