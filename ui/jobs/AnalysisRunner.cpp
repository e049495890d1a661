#include "AnalysisRunner.h"

#include "core/report/AnalysisWords.h"

namespace heddle::ui {

AnalysisRunner::AnalysisRunner(QObject* parent)
    : QObject(parent)
{
    connect(&m_thread, &JobThread::broke, this, &AnalysisRunner::finish);
}

void AnalysisRunner::start(RunSetup setup, std::optional<std::string> earlierText)
{
    run([this, setup = std::move(setup), earlierText = std::move(earlierText)](const auto& reply,
                                                                               const auto& stop) mutable {
        Status status = analyse(setup, &AnalysisRunner::analysed, reply, stop);
        if (!status || !earlierText || stop.stop_requested())
            return status;
        // What keeps the earlier text from being analysed costs only the comparison with it.
        setup.project.text = *earlierText;
        std::ignore = analyse(setup, &AnalysisRunner::analysedEarlier, reply, stop);
        return status;
    });
}

void AnalysisRunner::startPreview(RunSetup setup, AnalysedPtr of, Remark remark)
{
    run([this, setup = std::move(setup), of = std::move(of),
         remark = std::move(remark)](const auto& reply, const auto& stop) mutable -> Status {
        const LaunchSite* site = remark.site < 0 ? nullptr : &of->analysis.program->sites[remark.site];
        const Result<Preview> preview = previewRewrite(of->analysis, setup, site, remark.plan, stop);
        if (!preview || stop.stop_requested())
            return preview ? Status(Done{}) : preview.error();
        reply([this, made = *preview] { emit previewed(made); });
        // A launch that the user gave is that of the original.
        setup.project.text = preview->text;
        setup.analysis.grid = setup.analysis.block = std::nullopt;
        return analyse(setup, &AnalysisRunner::analysed, reply, stop);
    });
}

void AnalysisRunner::abandon()
{
    m_thread.abandon();
    m_isBusy = false;
}

void AnalysisRunner::run(Work work)
{
    m_isBusy = true;
    m_thread.start([this, work = std::move(work)](const JobThread::Reply& reply, const std::stop_token& stop) {
        const Status status = work(reply, stop);
        reply([this, failure = status ? QString() : fromSource(status.error().message)] { finish(failure); });
    });
}

void AnalysisRunner::finish(const QString& failure)
{
    m_isBusy = false;
    if (!failure.isEmpty())
        emit failed(failure);
    emit finished();
}

Status AnalysisRunner::analyse(const RunSetup& setup, Announce announce, const JobThread::Reply& reply,
                               const std::stop_token& stop)
{
    const auto deliver = [&](const Analysis& analysis, bool isComplete) {
        auto result = std::make_shared<const Analysed>(analysis, remarksOf(analysis, setup.tuning.mayReorder),
                                                       lineCostsOf(analysis), isComplete);
        reply([this, announce, result] { (this->*announce)(result); });
    };
    if (!m_analyzer)
        m_analyzer = std::make_unique<Analyzer>(Analyzer::Use::Repeatedly);

    const Result<Analysis> quick = m_analyzer->analyze(setup.project, setup.analysis);
    if (!quick) {
        // After a crash, its parser is no longer one that keeps its preamble.
        m_analyzer.reset();
        return quick.error();
    }
    deliver(*quick, quick->kernels.empty());
    if (!quick->kernels.empty() && !stop.stop_requested())
        deliver(m_analyzer->withCompilerReports(*quick, setup.project, stop), true);
    return Done{};
}

} // namespace heddle::ui
