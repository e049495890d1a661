#pragma once

#include "core/lessons/Lesson.h"
#include "ui/widgets/Pane.h"

class QButtonGroup;
class QPushButton;
class QTabBar;
class QTextBrowser;

namespace heddle::ui {

/// One step of a lesson: its text, the question's choices, and the way on. Arrow keys step through it.
class LessonPane : public Pane {
    Q_OBJECT

public:
    LessonPane();

    void setLesson(const Lesson& lesson);
    void setStep(Lesson::Step step);
    /// What the Measure step says of its timings, and whether they can be taken here.
    void setMeasurement(const QString& note, bool canMeasure);

signals:
    void stepRequested(int step);
    void measureRequested();

protected:
    void refresh() override;

private:
    QString verdict() const;

    Lesson m_lesson;
    Lesson::Step m_step = Lesson::Predict;
    QString m_measurementNote;
    bool m_canMeasure = false;
    QLabel* m_title;
    QTabBar* m_steps;
    QTextBrowser* m_text;
    QWidget* m_choiceList;
    QButtonGroup* m_choices;
    QPushButton* m_measure;
    QPushButton* m_back;
    QPushButton* m_next;
};

} // namespace heddle::ui
