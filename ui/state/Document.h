#pragma once

#include "Results.h"
#include "ui/jobs/AnalysisRunner.h"

#include <QFileSystemWatcher>

namespace heddle::ui {

class RemarkOverlay;
class SourceEditor;

/// One tab: an editor, the file behind it, how that is built and run, and what is known of it.
/// It is a child of its editor, and goes with it.
class Document : public QObject {
    Q_OBJECT

public:
    enum class Origin : uint8_t {
        File,
        Copy, ///< of a sample, a lesson or a report; its path only says where its headers are
    };

    /// The project's text is what the disk holds.
    Document(RunSetup setup, Origin origin);

    SourceEditor* editor() const { return m_editor; }
    RemarkOverlay* overlay() const { return m_overlay; }
    Results* results() { return &m_results; }

    QString path() const;
    QString name() const;
    bool isCopy() const { return m_origin == Origin::Copy; }
    /// With the editor's present text.
    RunSetup setup() const;
    /// The path and the text stay.
    void setSetup(RunSetup setup);

    /// What edits are compared with: at first, the text as it was opened.
    const std::string& originalText() const { return m_originalText; }
    void makeOriginal();

    const std::string& textOnDisk() const { return m_setup.project.text; }
    /// Whether closing it would lose text.
    bool isModified() const;
    bool hasChangedOnDisk() const;
    /// Where these fail, all stays as it was.
    Status saveAs(const QString& path);
    Status exportTo(const QString& target, const std::string& text);
    /// Takes the disk's text, as one undo step.
    Status reload();
    /// For a copy whose present text can be had again, and so need not be saved.
    void markUnmodified();

    AnalysedPtr lastGoodAnalysis;
    AnalysedPtr originalAnalysis;
    bool isSetupForeign = false; ///< it came from a report, and the user has yet to see it
    bool waitsForEdit = false; ///< the text may have ended the last run, so it is not analysed unasked

signals:
    /// The text, the path or the set-up is another, so what was analysed no longer holds.
    void edited();
    /// What the disk holds is another.
    void written();
    void changedOnDisk();
    void removedFromDisk();

private:
    void watch();
    void setTextOnDisk(std::string text);

    SourceEditor* m_editor;
    RemarkOverlay* m_overlay;
    Results m_results;
    RunSetup m_setup;
    Origin m_origin;
    std::string m_originalText;
    bool m_isRemoved = false;
    QFileSystemWatcher m_watcher;
    QTimer m_settling;
};

} // namespace heddle::ui
