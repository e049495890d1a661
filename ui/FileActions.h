#pragma once

#include "analysis/support/Result.h"

#include <QObject>

namespace heddle::ui {

class Document;

/// Opens, saves and exports a document, with the dialogs and questions that keep text from being lost.
/// Each returns whether it was done.
class FileActions : public QObject {
    Q_OBJECT

public:
    FileActions(Document* document, QWidget* window);

    bool open(const QString& path);
    bool chooseAndOpen();
    bool save();
    bool chooseAndSave();
    bool exportTo(const QString& path, const std::string& text);
    bool chooseAndExport(const std::string& text);
    /// Whether the editor's text may go: it is saved, or the user has given it up.
    bool settleEdits();

signals:
    void failed(const QString& message);
    void succeeded(const QString& message);

private:
    bool report(const Status& status, const QString& success);

    Document* m_document;
    QWidget* m_window;
};

} // namespace heddle::ui
