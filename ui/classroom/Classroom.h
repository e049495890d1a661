#pragma once

#include "core/lessons/Lesson.h"
#include "ui/window/Workbench.h"

#include <QObject>
#include <QPointer>

namespace heddle::ui {

class Document;
class LessonPane;

/// Classroom mode, and the lesson that runs in it: what the editor and the picture show at each step.
class Classroom : public QObject {
    Q_OBJECT

public:
    explicit Classroom(const Workbench& bench);

    bool isActive() const { return m_isActive; }
    /// Leaving it ends the lesson.
    void setActive(bool isActive);
    Status startLesson(const QString& path);
    void step(int by);

signals:
    void activeChanged(bool isActive);

private:
    void goTo(int step);
    void showText();
    void showMeasurement();
    void measure();
    void endLesson();

    const Workbench& m_bench;
    LessonPane* m_pane;
    bool m_isActive = false;
    Lesson m_lesson;
    Lesson::Step m_step = Lesson::Predict;
    QPointer<Document> m_document; ///< null unless a lesson runs
    std::string m_recordedAt; ///< tells the recording from a measurement made here
};

} // namespace heddle::ui
