#pragma once

#include "Workbench.h"
#include "ui/state/Document.h"

namespace heddle::ui {

/// Opens, saves and closes documents, with the dialogs and questions that keep text from being lost.
/// Each returns whether it was done, and shows a failure in the banner.
class FileActions : public QObject {
    Q_OBJECT

public:
    /// Of `given`, the flags and the program's arguments count: they hold for every file that is opened.
    FileActions(const Workbench& bench, Project given);

    /// A source, a report or a lesson.
    bool open(const QString& path);
    bool openSample(const QString& path);
    void chooseAndOpen();
    Document* openCopy(const std::string& path, std::string text);
    /// Opens the unsaved text that a crash left behind.
    void recover();

    bool save(Document* document);
    bool chooseAndSave(Document* document);
    bool close(Document* document);
    /// Whether all text may go: it is saved, or the user has given it up.
    bool settleAll();

    bool report(const Status& status, const QString& success = {});

signals:
    void opened(heddle::ui::Document* document);

private:
    Status openSource(const QString& path);
    Status openReport(const QString& path);
    Document* add(RunSetup setup, Document::Origin origin, bool waitsForEdit = false);
    Document* documentOf(const QString& path) const;
    bool settle(Document* document);
    void noticeChangeOnDisk(Document* document);

    const Workbench& m_bench;
    const Project m_given;
    QString m_lastFailure;
};

/// Where a file that is made from `document` is proposed, without an ending.
QString proposedStemOf(const Document& document);

} // namespace heddle::ui
