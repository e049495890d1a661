#include "AnalysisRunner.h"

namespace heddle::ui {

AnalysisRunner::AnalysisRunner(QObject* parent)
    : QObject(parent)
{
    connect(&m_thread, &JobThread::broke, this, &AnalysisRunner::failed);
}

void AnalysisRunner::start(Project project)
{
    m_thread.start([this, project = std::move(project)](const JobThread::Reply& reply, const std::stop_token& stop) {
        run(project, reply, stop);
    });
}

void AnalysisRunner::run(const Project& project, const JobThread::Reply& reply, const std::stop_token& stop)
{
    if (!m_analyzer)
        m_analyzer = std::make_unique<Analyzer>(Analyzer::Use::Repeatedly);

    const Result<Analysis> quick = m_analyzer->analyze(project);
    if (!quick) {
        reply([this, message = QString::fromStdString(quick.error().message)] { emit failed(message); });
        return;
    }
    const bool isComplete = quick->kernels.empty();
    reply([this, analysis = *quick, isComplete] { emit analysed(analysis, isComplete); });
    if (isComplete || stop.stop_requested())
        return;
    reply([this, analysis = m_analyzer->withCompilerReports(*quick, project, stop)] { emit analysed(analysis, true); });
}

} // namespace heddle::ui
