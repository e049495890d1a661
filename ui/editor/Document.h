#pragma once

#include "core/project/Project.h"

#include <QObject>

namespace heddle::ui {

class SourceEditor;

/// The file behind an editor: where it is, how it is built, and what the disk held when it was last read or written.
class Document : public QObject {
    Q_OBJECT

public:
    /// Of `settings`, the flags count: they hold for every file that is opened.
    Document(SourceEditor* editor, Project settings);

    /// Where this fails, all stays as it was.
    Status open(const QString& path);
    Status saveAs(const QString& path);
    Status exportTo(const QString& path, const std::string& text);

    bool isOpen() const { return !m_path.isEmpty(); }
    const QString& path() const { return m_path; }
    QString name() const;
    /// With the editor's present text.
    Project project() const;
    bool isModified() const;
    bool hasChangedOnDisk() const;

signals:
    void opened();
    /// The text or the path is another, so what was analysed no longer holds.
    void edited();
    void written();

private:
    SourceEditor* m_editor;
    Project m_settings;
    QString m_path;
    std::string m_textOnDisk;
};

} // namespace heddle::ui
