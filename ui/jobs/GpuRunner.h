#pragma once

#include "JobThread.h"
#include "core/build/Doctor.h"
#include "core/report/SavedReport.h"
#include "core/search/Tune.h"

namespace heddle::ui {

/// Finds out whether this machine can measure, and runs one measurement at a time in the background.
class GpuRunner : public QObject {
    Q_OBJECT

public:
    enum class State : uint8_t { Probing, Unavailable, Ready, Running, Cancelling };
    using Job = std::function<Result<SavedReport>(const TuneObserver& observer, const std::stop_token& stop)>;

    GpuRunner(std::function<std::vector<Requirement>()> checkRequirements, QObject* parent);

    State state() const { return m_state; }
    bool isBusy() const { return m_state == State::Running || m_state == State::Cancelling; }
    const std::vector<Requirement>& requirements() const { return m_requirements; }
    /// Why no measurement can start now; empty if one can.
    QString obstacle() const;

    /// Looks for the tools and the GPU again, unless it is busy.
    void probe();
    /// Only when it is ready.
    void start(Job job);
    /// No more is heard of that run, but for the change of state once its processes have ended.
    void cancel();

signals:
    void stateChanged();
    void progressed(const QString& activity, double fraction);
    void measured(const heddle::VariantResult& result);
    void finished(const std::shared_ptr<heddle::SavedReport>& report);
    void failed(const QString& message);

private:
    void fail(const QString& message);
    void setState(State state);

    const std::function<std::vector<Requirement>()> m_checkRequirements;
    State m_state = State::Probing;
    std::vector<Requirement> m_requirements;
    JobThread m_thread;
};

} // namespace heddle::ui
