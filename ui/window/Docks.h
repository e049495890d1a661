#pragma once

#include "Workbench.h"

#include <QObject>
#include <array>
#include <optional>

class QDockWidget;

namespace heddle::ui {

class Pane;

/// Makes the panes, and arranges them for the start page, for work and for a classroom.
class Docks : public QObject {
    Q_OBJECT

public:
    enum Id : uint8_t { Suggestions, Warp, Occupancy, Results, Roofline, Counters, Assembly, Lesson, Count };
    enum class Mode : uint8_t { Start, Work, Classroom };

    explicit Docks(const Workbench& bench);

    template <class Kind>
    Kind* pane(Id id) const
    {
        return static_cast<Kind*>(m_panes[id]);
    }
    QString titleOf(Id id) const;
    bool isBusy() const;
    /// Whether the widget is in a pane that cannot be seen.
    bool hides(const QWidget* widget) const;
    /// The pictures that can be seen.
    QList<QWidget*> visibleFigures() const;

    void setMode(Mode mode);
    /// Brings a pane forward. In a classroom it takes the place of the picture.
    void reveal(Id id);
    /// Only in a classroom.
    void arrangeClassroom(std::optional<Id> picture, bool hasLesson);
    /// Locked panes have no title bars, by which they could be moved or closed.
    void setLocked(bool isLocked);
    void resetLayout();
    void saveLayout();

private:
    void hideAll();

    const Workbench& m_bench;
    std::array<Pane*, Count> m_panes{};
    std::array<QDockWidget*, Count> m_docks{};
    Mode m_mode = Mode::Start;
    bool m_hasLesson = false;
};

} // namespace heddle::ui
