#include "TuneRunner.h"

#include <algorithm>

namespace heddle::ui {

TuneRunner::TuneRunner(GpuCalls calls, QObject* parent)
    : QObject(parent)
    , m_calls(std::move(calls))
{
    connect(&m_thread, &JobThread::broke, this, &TuneRunner::takeBreakdown);
    m_thread.start([this](const JobThread::Reply& reply, const std::stop_token&) {
        reply([this, requirements = m_calls.checkRequirements()] { takeRequirements(requirements); });
    });
}

void TuneRunner::start(Project project, TuneOptions options)
{
    Q_ASSERT(m_state == State::Ready);
    setState(State::Running);
    m_thread.start([this, project = std::move(project), options = std::move(options)](const JobThread::Reply& reply,
                                                                                      const std::stop_token& stop) {
        run(project, options, reply, stop);
    });
}

void TuneRunner::cancel()
{
    if (m_state != State::Running)
        return;
    setState(State::Cancelling);
    // This stops the run and drops its replies, and gets its turn once the run has returned.
    m_thread.start(
        [this](const JobThread::Reply& reply, const std::stop_token&) { reply([this] { setState(State::Ready); }); });
}

void TuneRunner::run(const Project& project, const TuneOptions& options, const JobThread::Reply& reply,
                     const std::stop_token& stop)
{
    TuneObserver observer;
    observer.progress = [&](const std::string& activity, double fraction) {
        reply([this, text = QString::fromStdString(activity), fraction] { emit progressed(text, fraction); });
    };
    observer.measured = [&](const VariantResult& result) { reply([this, result] { emit measured(result); }); };
    reply([this, result = m_calls.tune(project, options, observer, stop), project] { takeResult(result, project); });
}

void TuneRunner::takeRequirements(const std::vector<Requirement>& requirements)
{
    const auto unmet = std::ranges::find(requirements, false, &Requirement::isMet);
    if (unmet != requirements.end())
        m_obstacle = QString::fromStdString(unmet->name + ": " + unmet->found + " (" + unmet->remedy + ").");
    setState(unmet == requirements.end() ? State::Ready : State::Unavailable);
}

void TuneRunner::takeResult(const Result<TuneReport>& result, const Project& tuned)
{
    if (result)
        emit finished(*result, tuned);
    else
        emit failed(QString::fromStdString(result.error().message));
    setState(State::Ready);
}

void TuneRunner::takeBreakdown(const QString& message)
{
    emit failed(message);
    setState(State::Ready);
}

void TuneRunner::setState(State state)
{
    m_state = state;
    emit stateChanged();
}

} // namespace heddle::ui
