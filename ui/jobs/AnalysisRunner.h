#pragma once

#include "JobThread.h"
#include "core/analyze/Analyzer.h"

namespace heddle::ui {

/// Analyses in the background: first what needs no compiler, then the same with the compiler's reports.
class AnalysisRunner : public QObject {
    Q_OBJECT

public:
    explicit AnalysisRunner(QObject* parent = nullptr);

    void start(Project project);
    void abandon() { m_thread.abandon(); }

signals:
    void analysed(const heddle::Analysis& analysis, bool isComplete);
    void failed(const QString& message);

private:
    void run(const Project& project, const JobThread::Reply& reply, const std::stop_token& stop);

    std::unique_ptr<Analyzer> m_analyzer; ///< made and used on the thread
    JobThread m_thread;
};

} // namespace heddle::ui
