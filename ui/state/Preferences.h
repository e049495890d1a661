#pragma once

#include "core/project/RunSetup.h"

#include <QSettings>

namespace heddle::ui {

/// What the window remembers from one start to the next, in one folder.
class Preferences : public QSettings {
    Q_OBJECT

public:
    Preferences(const QString& folder, QObject* parent);

    QString recoveryFolder() const { return m_folder + "/recovery"; }
    /// Those that come with Heddle, then the user's own.
    QStringList lessonPaths() const;

    QStringList recentFiles() const;
    void addRecentFile(const QString& path);

    /// `given`, from the command line, wins over what was set up for this file before.
    RunSetup setupFor(const QString& path, const Project& given) const;
    void rememberSetup(const RunSetup& setup);

signals:
    void recentFilesChanged();

private:
    QString m_folder;
};

} // namespace heddle::ui
