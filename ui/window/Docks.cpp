#include "Docks.h"

#include "ui/classroom/LessonPane.h"
#include "ui/panes/AssemblyPane.h"
#include "ui/panes/CounterPane.h"
#include "ui/panes/OccupancyPane.h"
#include "ui/panes/ResultsPane.h"
#include "ui/panes/RooflinePane.h"
#include "ui/panes/SuggestionPane.h"
#include "ui/panes/WarpPane.h"
#include "ui/state/Preferences.h"

#include <QDockWidget>
#include <QMainWindow>
#include <algorithm>

namespace heddle::ui {

namespace {
constexpr int layoutVersion = 1;
} // namespace

Docks::Docks(const Workbench& bench)
    : QObject(bench.window)
    , m_bench(bench)
    , m_panes{new SuggestionPane(bench.inspection, bench.measurements),
              new WarpPane(bench.inspection),
              new OccupancyPane(bench.inspection),
              new ResultsPane(bench.measurements),
              new RooflinePane(bench.measurements),
              new CounterPane(bench.inspection, bench.measurements),
              new AssemblyPane(bench.inspection),
              new LessonPane}
{
    const QStringList titles{tr("Suggestions"), tr("Warp access"), tr("Occupancy"), tr("Results"),
                             tr("Roofline"),    tr("Counters"),    tr("Assembly"),  tr("Lesson")};
    QMainWindow* window = bench.window;
    window->setDockOptions(QMainWindow::AllowTabbedDocks | QMainWindow::AllowNestedDocks);
    window->setTabPosition(Qt::AllDockWidgetAreas, QTabWidget::North);
    window->setDocumentMode(true);
    window->setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea);
    for (int id = 0; id < Count; ++id) {
        QDockWidget* dock = m_docks[id] = new QDockWidget(titles[id], window);
        dock->setObjectName(m_panes[id]->metaObject()->className());
        dock->setWidget(m_panes[id]);
        connect(dock, &QDockWidget::visibilityChanged, m_panes[id], &Pane::setShown);
    }
    hideAll();
}

QString Docks::titleOf(Id id) const
{
    return m_docks[id]->windowTitle();
}

bool Docks::isBusy() const
{
    return std::ranges::any_of(m_panes, &Pane::isBusy);
}

bool Docks::hides(const QWidget* widget) const
{
    return std::ranges::any_of(m_panes, [&](const Pane* one) { return !one->isShown() && one->isAncestorOf(widget); });
}

QList<QWidget*> Docks::visibleFigures() const
{
    QList<QWidget*> figures;
    for (const Pane* one : m_panes) {
        if (QWidget* figure = one->visibleFigure())
            figures << figure;
    }
    return figures;
}

void Docks::setMode(Mode mode)
{
    if (mode == m_mode)
        return;
    saveLayout();
    m_mode = mode;
    hideAll();
    pane<ResultsPane>(Results)->setCompact(mode == Mode::Classroom);
    // A picture in large type needs the whole width.
    m_bench.window->setCorner(Qt::BottomRightCorner,
                              mode == Mode::Classroom ? Qt::BottomDockWidgetArea : Qt::RightDockWidgetArea);
    if (mode == Mode::Classroom) {
        arrangeClassroom(Warp, false);
    } else if (mode == Mode::Work) {
        resetLayout();
        m_bench.window->restoreState(m_bench.preferences->value("docks").toByteArray(), layoutVersion);
    }
}

void Docks::reveal(Id id)
{
    if (m_mode == Mode::Classroom) {
        arrangeClassroom(id, m_hasLesson);
    } else if (m_mode == Mode::Work) {
        m_docks[id]->show();
        m_docks[id]->raise();
    }
}

void Docks::arrangeClassroom(std::optional<Id> picture, bool hasLesson)
{
    QMainWindow* window = m_bench.window;
    m_hasLesson = hasLesson;
    for (int id = 0; id < Count; ++id) {
        QDockWidget* dock = m_docks[id];
        const bool isLesson = id == Lesson;
        if (isLesson ? !hasLesson : picture != id) {
            window->removeDockWidget(dock);
        } else if (dock->isHidden()) {
            window->addDockWidget(isLesson ? Qt::RightDockWidgetArea : Qt::BottomDockWidgetArea, dock);
            dock->setFloating(false);
            dock->show();
            window->resizeDocks({dock}, {isLesson ? window->width() * 34 / 100 : window->height() * 38 / 100},
                                isLesson ? Qt::Horizontal : Qt::Vertical);
        }
    }
}

void Docks::setLocked(bool isLocked)
{
    for (QDockWidget* dock : m_docks) {
        delete dock->titleBarWidget();
        dock->setTitleBarWidget(isLocked || dock == m_docks[Lesson] ? new QWidget : nullptr);
    }
}

void Docks::resetLayout()
{
    if (m_mode != Mode::Work)
        return;
    QMainWindow* window = m_bench.window;
    hideAll();
    for (const auto& [area, ids] : {std::pair{Qt::RightDockWidgetArea, QList{Suggestions, Assembly}},
                                    {Qt::BottomDockWidgetArea, {Warp, Occupancy, Results, Roofline, Counters}}}) {
        QDockWidget* first = m_docks[ids.first()];
        for (const Id id : ids) {
            m_docks[id]->setFloating(false);
            window->addDockWidget(area, m_docks[id]);
            if (m_docks[id] != first)
                window->tabifyDockWidget(first, m_docks[id]);
            m_docks[id]->show();
        }
        first->raise();
    }
    window->resizeDocks({m_docks[Suggestions]}, {window->width() * 30 / 100}, Qt::Horizontal);
    window->resizeDocks({m_docks[Warp]}, {window->height() * 41 / 100}, Qt::Vertical);
}

void Docks::saveLayout()
{
    if (m_mode == Mode::Work)
        m_bench.preferences->setValue("docks", m_bench.window->saveState(layoutVersion));
}

void Docks::hideAll()
{
    for (QDockWidget* dock : m_docks)
        m_bench.window->removeDockWidget(dock);
}

} // namespace heddle::ui
