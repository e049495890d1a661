#pragma once

#include "Document.h"
#include "ui/jobs/GpuCalls.h"
#include "ui/jobs/GpuRunner.h"

#include <QPointer>

namespace heddle::ui {

/// Starts measurements of the current document, and hands each result to the document that it is of.
class Measurements : public QObject {
    Q_OBJECT

public:
    /// Shows a set-up that came from a report, and says whether the user wants to run with it.
    using Review = std::function<bool(Document*)>;

    Measurements(GpuCalls calls, Review review, QObject* parent);

    GpuRunner* runner() { return &m_runner; }
    void setDocument(Document* document);
    /// The current document's; empty while none is open.
    Results* results() { return m_document ? m_document->results() : &m_none; }

    /// Whether the editor has gone on to a text that those results are not of.
    bool areOutdated();
    /// `caption`, after a sentence that says so if it has.
    QString withOutdatedNote(const QString& caption);

    /// Why these cannot start now; empty if they can.
    QString obstacle() const;
    QString editObstacle() const;

    /// Searches, and puts a faster source into the editor. `scope` narrows the set-up's rewrites and kernels.
    void tune(const TuneOptions& scope = {});
    /// Searches these rewrites of the original text, and leaves the editor alone.
    void tuneOriginal(const std::vector<std::string>& rewrites);
    void benchmarkEdit();
    /// Reads counters: after a search, for the original and the chosen plan; otherwise for the editor's text.
    void profile();

signals:
    void resultsChanged();
    /// So that the pane which shows it can come forward.
    void timingStarted();
    void profilingStarted();
    void failed(const QString& message);
    void noticed(const QString& message, heddle::ui::Document* document);

private:
    enum class Purpose : uint8_t { Apply, Time, Profile };

    bool mayStart();
    void search(const Project& project, const TuneOptions& options, Purpose purpose);
    void start(Purpose purpose, GpuRunner::Job job);
    void takeReport(const std::shared_ptr<SavedReport>& report);
    void endWithout(const QString& status);

    const GpuCalls m_calls;
    const Review m_review;
    QPointer<Document> m_document;
    QPointer<Document> m_measured;
    QMetaObject::Connection m_editWatch;
    bool m_wereOutdated = false;
    Purpose m_purpose = Purpose::Time;
    Results m_none;
    GpuRunner m_runner;
};

} // namespace heddle::ui
