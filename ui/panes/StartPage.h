#pragma once

#include <QScrollArea>

class QListWidget;
class QPushButton;

namespace heddle::ui {

class GpuRunner;
class Preferences;

/// What the window shows until a file is open: ways to begin, and the state of this machine.
class StartPage : public QScrollArea {
    Q_OBJECT

public:
    StartPage(Preferences* preferences, GpuRunner* runner);

    /// To the files that are open.
    void offerWayBack(bool isOffered);

signals:
    void backRequested();
    void openRequested();
    /// A source, a report or a lesson.
    void fileChosen(const QString& path);
    void sampleChosen(const QString& path);

private:
    QWidget* newCard(const QString& lessonPath);
    void listRecentFiles();
    void listRequirements();

    Preferences* m_preferences;
    GpuRunner* m_runner;
    QPushButton* m_back;
    QListWidget* m_recent;
    QWidget* m_recentSection;
    QWidget* m_requirements;
};

} // namespace heddle::ui
