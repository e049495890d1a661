#include "GpuRunner.h"

#include "core/report/AnalysisWords.h"

#include <algorithm>

namespace heddle::ui {

GpuRunner::GpuRunner(std::function<std::vector<Requirement>()> checkRequirements, QObject* parent)
    : QObject(parent)
    , m_checkRequirements(std::move(checkRequirements))
{
    connect(&m_thread, &JobThread::broke, this, &GpuRunner::fail);
    probe();
}

QString GpuRunner::obstacle() const
{
    if (m_state == State::Probing)
        return tr("Looking for a GPU and the CUDA compiler…");
    if (isBusy())
        return tr("A measurement is running.");
    const auto unmet = std::ranges::find(m_requirements, false, &Requirement::isMet);
    if (unmet == m_requirements.end())
        return {};
    return tr("This machine cannot benchmark. %1: %2.").arg(fromSource(unmet->name), fromSource(unmet->found));
}

void GpuRunner::probe()
{
    if (isBusy())
        return;
    setState(State::Probing);
    m_thread.start([this](const JobThread::Reply& reply, const std::stop_token&) {
        reply([this, requirements = m_checkRequirements()] {
            m_requirements = requirements;
            setState(std::ranges::all_of(requirements, &Requirement::isMet) ? State::Ready : State::Unavailable);
        });
    });
}

void GpuRunner::start(Job job)
{
    Q_ASSERT(m_state == State::Ready);
    setState(State::Running);
    emit progressed(tr("Starting…"), 0);
    m_thread.start([this, job = std::move(job)](const JobThread::Reply& reply, const std::stop_token& stop) {
        TuneObserver observer;
        observer.progress = [&](const std::string& activity, double fraction) {
            reply([this, text = fromSource(activity), fraction] { emit progressed(text, fraction); });
        };
        observer.measured = [&](const VariantResult& result) { reply([this, result] { emit measured(result); }); };
        Result<SavedReport> result = job(observer, stop);
        if (!result) {
            reply([this, message = fromSource(result.error().message)] { fail(message); });
            return;
        }
        reply([this, report = std::make_shared<SavedReport>(std::move(*result))] {
            emit finished(report);
            setState(State::Ready);
        });
    });
}

void GpuRunner::cancel()
{
    if (m_state != State::Running)
        return;
    setState(State::Cancelling);
    emit progressed(tr("Cancelling…"), 0);
    // This stops the run and drops its replies, and gets its turn once the run has returned.
    m_thread.start(
        [this](const JobThread::Reply& reply, const std::stop_token&) { reply([this] { setState(State::Ready); }); });
}

void GpuRunner::fail(const QString& message)
{
    emit failed(message);
    setState(State::Ready);
}

void GpuRunner::setState(State state)
{
    m_state = state;
    emit stateChanged();
}

} // namespace heddle::ui
