#pragma once

#include "JobThread.h"
#include "core/analyze/AccessCosts.h"
#include "core/analyze/Preview.h"
#include "core/project/RunSetup.h"
#include "ui/models/Remark.h"

namespace heddle::ui {

/// An analysis, and what the window shows of it.
struct Analysed {
    Analysis analysis;
    QList<Remark> remarks;
    std::map<int, LineCost> lineCosts;
    bool isComplete = false; ///< the compiler's reports are in

    const std::string& text() const { return analysis.program->mainFile().text(); }
    bool compiles() const { return analysis.program->errors.empty(); }
};
using AnalysedPtr = std::shared_ptr<const Analysed>;

/// Analyses in the background: first what needs no compiler, then the same with the compiler's reports.
class AnalysisRunner : public QObject {
    Q_OBJECT

public:
    explicit AnalysisRunner(QObject* parent);

    /// `earlierText`, if given, is analysed afterwards.
    void start(RunSetup setup, std::optional<std::string> earlierText);
    /// Makes the preview of one of `of`'s remarks, and analyses that.
    void startPreview(RunSetup setup, AnalysedPtr of, Remark remark);
    void abandon();
    bool isBusy() const { return m_isBusy; }

signals:
    void previewed(const heddle::Preview& preview);
    void analysed(const heddle::ui::AnalysedPtr& result);
    void analysedEarlier(const heddle::ui::AnalysedPtr& result);
    void failed(const QString& message);
    void finished();

private:
    using Work = std::function<Status(const JobThread::Reply& reply, const std::stop_token& stop)>;
    using Announce = void (AnalysisRunner::*)(const AnalysedPtr&);

    void run(Work work);
    void finish(const QString& failure);
    Status analyse(const RunSetup& setup, Announce announce, const JobThread::Reply& reply,
                   const std::stop_token& stop);

    bool m_isBusy = false;
    std::unique_ptr<Analyzer> m_analyzer; ///< made and used on the thread
    JobThread m_thread;
};

} // namespace heddle::ui
