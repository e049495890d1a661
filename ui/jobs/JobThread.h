#pragma once

#include <QObject>
#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <stop_token>

class QThread;

namespace heddle::ui {

/// Runs one job at a time off the GUI thread. A newer job stops the older one, whose late replies are dropped.
/// The thread lives as long as this object, because child processes die with the thread that started them.
class JobThread : public QObject {
    Q_OBJECT

public:
    /// Has a function called on the GUI thread, unless its job has been superseded by then.
    using Reply = std::function<void(std::function<void()>)>;
    using Job = std::function<void(const Reply& reply, const std::stop_token& stop)>;

    JobThread();
    /// Stops the job and waits for it. An owner declares its JobThread after all that jobs use.
    ~JobThread() override;

    void start(Job job);
    /// Asks the job to end early, and drops its replies.
    void abandon();

signals:
    /// The job threw. That is a bug, but it must not cost the user's unsaved text.
    void broke(const QString& message);

private:
    void serve();

    // Only the GUI thread touches these two.
    quint64 m_revision = 0;
    std::stop_source m_stop;

    std::mutex m_mutex;
    std::condition_variable m_wakeUp;
    std::function<void()> m_pending;
    bool m_isClosing = false;
    std::unique_ptr<QThread> m_thread;
};

} // namespace heddle::ui
