#pragma once

#include "JobThread.h"
#include "core/build/Doctor.h"
#include "core/search/Tune.h"

namespace heddle::ui {

/// The calls whose answers depend on a GPU, so that tests can give others.
struct GpuCalls {
    std::function<decltype(heddle::checkRequirements)> checkRequirements = heddle::checkRequirements;
    std::function<decltype(heddle::tune)> tune = heddle::tune;
};

/// Finds out whether this machine can tune, and tunes, in the background.
class TuneRunner : public QObject {
    Q_OBJECT

public:
    enum class State : uint8_t { Probing, Unavailable, Ready, Running, Cancelling };

    explicit TuneRunner(GpuCalls calls, QObject* parent = nullptr);

    State state() const { return m_state; }
    /// While it is unavailable: what is missing, and how to get it.
    const QString& obstacle() const { return m_obstacle; }

    /// Only when it is ready.
    void start(Project project, TuneOptions options);
    /// No more is heard of that run, but for the change of state once its processes have ended.
    void cancel();

signals:
    void stateChanged();
    void progressed(const QString& activity, double fraction);
    void measured(const heddle::VariantResult& result);
    void finished(const heddle::TuneReport& report, const heddle::Project& tuned);
    void failed(const QString& message);

private:
    void run(const Project& project, const TuneOptions& options, const JobThread::Reply& reply,
             const std::stop_token& stop);
    void takeRequirements(const std::vector<Requirement>& requirements);
    void takeResult(const Result<TuneReport>& result, const Project& tuned);
    void takeBreakdown(const QString& message);
    void setState(State state);

    const GpuCalls m_calls;
    State m_state = State::Probing;
    QString m_obstacle;
    JobThread m_thread;
};

} // namespace heddle::ui
