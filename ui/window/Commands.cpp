#include "Commands.h"

#include "Docks.h"
#include "EditorArea.h"
#include "ExportActions.h"
#include "FileActions.h"
#include "Manual.h"
#include "SetupDialog.h"
#include "core/lessons/Lesson.h"
#include "core/report/AnalysisWords.h"
#include "ui/classroom/Classroom.h"
#include "ui/editor/FindBar.h"
#include "ui/editor/RemarkOverlay.h"
#include "ui/editor/SourceEditor.h"
#include "ui/panes/ResultsPane.h"
#include "ui/state/Inspection.h"
#include "ui/state/Measurements.h"
#include "ui/state/Preferences.h"
#include "ui/widgets/Pane.h"
#include "ui/widgets/PlainText.h"
#include "ui/widgets/Theme.h"

#include <QActionGroup>
#include <QApplication>
#include <QFileInfo>
#include <QInputDialog>
#include <QMainWindow>
#include <QMenuBar>

namespace heddle::ui {

Commands::Commands(const Workbench& bench)
    : QObject(bench.window)
    , m_bench(bench)
    , m_needsDocument([this] { return document() ? QString() : tr("Open a file first."); })
{
    QMenuBar* bar = bench.window->menuBar();
    addFileMenu(bar->addMenu(tr("&File")));
    addEditMenu(bar->addMenu(tr("&Edit")));
    addViewMenu(bar->addMenu(tr("&View")));
    addRunMenu(bar->addMenu(tr("&Run")));
    addClassroomMenu(bar->addMenu(tr("&Classroom")));
    addHelpMenu(bar->addMenu(tr("&Help")));

    connect(bench.inspection, &Inspection::statusChanged, this, &Commands::refresh);
    connect(bench.measurements, &Measurements::resultsChanged, this, &Commands::refresh);
    connect(bench.measurements->runner(), &GpuRunner::stateChanged, this, &Commands::refresh);
    refresh();
}

QAction* Commands::action(const QString& objectName) const
{
    return findChild<QAction*>(objectName);
}

bool Commands::editSetup(Document* edited, bool startsRun) const
{
    SetupDialog dialog(edited->setup(), startsRun, m_bench.window);
    if (dialog.exec() != QDialog::Accepted)
        return false;
    edited->setSetup(*dialog.setup());
    edited->isSetupForeign = false;
    if (!edited->isCopy())
        m_bench.preferences->rememberSetup(edited->setup());
    return true;
}

QAction* Commands::add(QMenu* menu, const QString& objectName, const QString& text, const QKeySequence& keys,
                       const std::function<void()>& run, const Obstacle& obstacle)
{
    auto* made = new QAction(text, this);
    made->setObjectName(objectName);
    made->setShortcut(keys);
    connect(made, &QAction::triggered, this, run);
    menu->addAction(made);
    menu->setToolTipsVisible(true);
    if (obstacle)
        m_obstacles.emplace_back(made, obstacle);
    return made;
}

void Commands::addChoice(QMenu* menu, const QString& key, const QStringList& labels,
                         const std::function<void(int)>& apply)
{
    auto* group = new QActionGroup(this);
    const int remembered = std::clamp(m_bench.preferences->value(key).toInt(), 0, int(labels.size()) - 1);
    for (int index = 0; index < labels.size(); ++index) {
        QAction* choice = group->addAction(add(menu, key + QString::number(index), labels[index], {}, [=, this] {
            m_bench.preferences->setValue(key, index);
            apply(index);
        }));
        choice->setCheckable(true);
        choice->setChecked(index == remembered);
    }
    apply(remembered);
}

void Commands::addChanging(QMenu* parent, const QString& title, const std::function<void(QMenu*)>& fill)
{
    QMenu* menu = parent->addMenu(title);
    connect(menu, &QMenu::aboutToShow, menu, [menu, fill] {
        menu->clear();
        fill(menu);
        if (menu->isEmpty())
            menu->addAction(tr("None"))->setEnabled(false);
    });
}

void Commands::addFileMenu(QMenu* menu)
{
    FileActions* files = m_bench.files;
    add(menu, "openFile", tr("&Open…"), QKeySequence::Open, [files] { files->chooseAndOpen(); });
    addChanging(menu, tr("Open &Recent"), [this, files](QMenu* recent) {
        for (const QString& path : m_bench.preferences->recentFiles())
            recent->addAction(plainCaption(path), files, [files, path] { files->open(path); });
    });
    add(menu, "startPage", tr("Start &Page"), Qt::ALT | Qt::Key_Home, [this] {
        m_bench.area->showStartPage();
    })->setIconText(tr("Samples"));
    menu->addSeparator();
    add(menu, "save", tr("&Save"), QKeySequence::Save, [this, files] { files->save(document()); }, m_needsDocument);
    add(
        menu, "saveAs", tr("Save &As…"), Qt::CTRL | Qt::SHIFT | Qt::Key_S,
        [this, files] { files->chooseAndSave(document()); }, m_needsDocument);
    addExportMenu(menu->addMenu(tr("&Export")));
    menu->addSeparator();
    add(
        menu, "close", tr("&Close"), Qt::CTRL | Qt::Key_W, [this, files] { files->close(document()); },
        m_needsDocument);
    add(menu, "quit", tr("&Quit"), Qt::CTRL | Qt::Key_Q, [this] { m_bench.window->close(); });
}

void Commands::addExportMenu(QMenu* menu)
{
    ExportActions* exports = m_bench.exports;
    for (int index = 0; index < ExportActions::KindCount; ++index) {
        const auto kind = ExportActions::Kind(index);
        const QKeySequence keys = kind == ExportActions::TunedSource ? Qt::CTRL | Qt::Key_E
            : kind == ExportActions::Report                          ? Qt::CTRL | Qt::SHIFT | Qt::Key_E
                                                                     : QKeySequence();
        add(
            menu, "export" + QString::number(index), ExportActions::titleOf(kind) + "…", keys,
            [=] { exports->chooseAndExport(kind); },
            [=] { return exports->canExport(kind) ? QString() : tr("There is nothing to export yet."); });
    }
    addChanging(menu, tr("Picture"), [this, exports](QMenu* pictures) {
        for (QWidget* figure : m_bench.docks->visibleFigures())
            pictures->addAction(figure->accessibleName() + "…", exports, [=] { exports->chooseAndExport(figure); });
    });
}

void Commands::addEditMenu(QMenu* menu)
{
    const auto inSource = [&](const char* name, const QString& text, const QKeySequence& keys,
                              const std::function<void()>& run) {
        add(
            menu, name, text, keys,
            [this, run] {
                m_bench.area->showSource();
                run();
            },
            m_needsDocument);
    };
    // The clipboard serves whichever widget has the focus.
    const auto forward = [&](const char* name, const QString& text, QKeySequence::StandardKey keys) {
        add(
            menu, name, text, keys,
            [name] {
                if (QWidget* widget = QApplication::focusWidget();
                    widget && widget->metaObject()->indexOfMethod(name + QByteArray("()")) >= 0)
                    QMetaObject::invokeMethod(widget, name);
            },
            m_needsDocument);
    };
    inSource("undo", tr("&Undo"), QKeySequence::Undo, [this] { document()->editor()->undo(); });
    inSource("redo", tr("&Redo"), QKeySequence::Redo, [this] { document()->editor()->redo(); });
    menu->addSeparator();
    forward("cut", tr("Cu&t"), QKeySequence::Cut);
    forward("copy", tr("&Copy"), QKeySequence::Copy);
    forward("paste", tr("&Paste"), QKeySequence::Paste);
    forward("selectAll", tr("Select &All"), QKeySequence::SelectAll);
    menu->addSeparator();

    FindBar* finder = m_bench.area->findBar();
    inSource("find", tr("&Find…"), QKeySequence::Find, [finder] { finder->open(false); });
    inSource("findAndReplace", tr("R&eplace…"), Qt::CTRL | Qt::Key_H, [finder] { finder->open(true); });
    inSource("findAgain", tr("Find &Next"), Qt::Key_F3, [finder] { finder->findNext(); });
    inSource("findBack", tr("Find Pre&vious"), Qt::SHIFT | Qt::Key_F3, [finder] { finder->findPrevious(); });
    inSource("goToLine", tr("&Go to Line…"), Qt::CTRL | Qt::Key_G, [this] { goToLine(); });
    inSource("nextFinding", tr("Next Fin&ding"), Qt::Key_F8, [this] { m_bench.inspection->chooseFinding(1); });
    inSource("previousFinding", tr("Previous Find&ing"), Qt::SHIFT | Qt::Key_F8,
             [this] { m_bench.inspection->chooseFinding(-1); });
}

void Commands::addViewMenu(QMenu* menu)
{
    EditorArea* area = m_bench.area;
    Docks* docks = m_bench.docks;
    add(menu, "showSource", tr("&Source"), Qt::ALT | Qt::Key_0, [area] { area->showSource(); }, m_needsDocument);
    for (int index = 0; index < Docks::Lesson; ++index) {
        const auto id = Docks::Id(index);
        add(
            menu, "showPane" + QString::number(index), docks->titleOf(id), Qt::ALT | Qt::Key(Qt::Key_1 + index),
            [=] {
                area->leaveStartPage();
                docks->reveal(id);
                docks->pane<Pane>(id)->setFocus();
            },
            m_needsDocument);
    }
    add(
        menu, "showEdits", tr("Changes Since the &Original"), Qt::ALT | Qt::Key_D, [area] { area->showEdits(); },
        m_needsDocument);
    add(
        menu, "nextTab", tr("&Next File"), Qt::CTRL | Qt::Key_PageDown, [area] { area->switchTab(1); },
        m_needsDocument);
    add(
        menu, "previousTab", tr("&Previous File"), Qt::CTRL | Qt::Key_PageUp, [area] { area->switchTab(-1); },
        m_needsDocument);
    menu->addSeparator();

    addChoice(menu->addMenu(tr("&Theme")), "theme", {tr("As the &Desktop"), tr("&Light"), tr("Dar&k")},
              [](int mode) { Theme::setMode(Theme::Mode(mode)); });
    const auto applyMetric = [this, area] {
        for (const Document* open : area->documents())
            open->overlay()->setMetric(RemarkOverlay::Metric(m_bench.preferences->value("margin").toInt() == 1));
    };
    addChoice(menu->addMenu(tr("Cost &Margin")), "margin",
              {tr("Sectors or Wavefronts a &Request"), tr("&Share of the Kernel's Traffic")},
              [=](int) { applyMetric(); });
    connect(m_bench.files, &FileActions::opened, this, applyMetric);
    addChoice(menu->addMenu(tr("P&anes")), "panes", {tr("&Locked"), tr("&Movable")},
              [docks](int choice) { docks->setLocked(choice == 0); });
    add(menu, "resetLayout", tr("&Reset Layout"), {}, [docks] { docks->resetLayout(); }, m_needsDocument);
    add(menu, "fullScreen", tr("&Full Screen"), Qt::Key_F11,
        [window = m_bench.window] { window->setWindowState(window->windowState() ^ Qt::WindowFullScreen); });
}

void Commands::addRunMenu(QMenu* menu)
{
    Measurements* measurements = m_bench.measurements;
    const Obstacle needsGpu = [measurements] { return measurements->obstacle(); };
    add(
        menu, "tune", tr("&Tune"), Qt::Key_F5, [=] { measurements->tune(); }, needsGpu)
        ->setWhatsThis(tr("Builds and runs your program, searches all rewrites, and applies the fastest"));
    add(
        menu, "benchmarkEdit", tr("Benchmark &Edit"), Qt::Key_F6, [=] { measurements->benchmarkEdit(); },
        [=] { return measurements->editObstacle(); })
        ->setWhatsThis(tr("Builds and runs the original and your edit, and compares their results and times"));
    add(
        menu, "profile", tr("&Profile"), Qt::Key_F7, [=] { measurements->profile(); }, needsGpu)
        ->setWhatsThis(tr("Builds and runs your program, and reads each kernel's hardware counters"));
    add(
        menu, "cancelRun", tr("&Cancel"), Qt::SHIFT | Qt::Key_F5, [=] { measurements->runner()->cancel(); },
        [=] {
            return measurements->runner()->state() == GpuRunner::State::Running ? QString() : tr("Nothing is running.");
        });
    menu->addSeparator();
    add(
        menu, "ownPlan", tr("Preview a P&lan…"), Qt::CTRL | Qt::SHIFT | Qt::Key_P, [this] { previewOwnPlan(); },
        [this] { return m_bench.inspection->isCurrent() ? QString() : tr("It needs a source that compiles."); })
        ->setWhatsThis(tr("Rewrites of your own choice, or a variant other than the chosen one"));
    add(
        menu, "setup", tr("&Set-up…"), Qt::CTRL | Qt::Key_R, [this] { editSetup(document(), false); }, m_needsDocument)
        ->setWhatsThis(tr("The program's arguments, flags and working folder, and the search's budget"));
    add(
        menu, "makeOriginal", tr("Make This Text the &Original"), {}, [this] { document()->makeOriginal(); },
        m_needsDocument)
        ->setWhatsThis(tr("Later edits are compared with it"));
}

void Commands::addClassroomMenu(QMenu* menu)
{
    Classroom* classroom = m_bench.classroom;
    QAction* mode = add(
        menu, "classroom", tr("Classroom &Mode"), Qt::Key_F9, [=] { classroom->setActive(!classroom->isActive()); },
        m_needsDocument);
    mode->setWhatsThis(tr("Large type, the editor and one picture"));
    mode->setIconText(tr("Classroom"));
    mode->setCheckable(true);
    connect(classroom, &Classroom::activeChanged, mode, &QAction::setChecked);
    addChanging(menu, tr("&Lessons"), [this](QMenu* lessons) {
        for (const QString& path : m_bench.preferences->lessonPaths()) {
            const Result<Lesson> lesson = readLesson(path.toStdString());
            lessons->addAction(plainCaption(lesson ? lesson->title : QFileInfo(path).fileName()), this,
                               [this, path] { m_bench.files->open(path); });
        }
    });
    add(menu, "nextStep", tr("&Next Step"), Qt::ALT | Qt::Key_Right, [=] { classroom->step(1); });
    add(menu, "previousStep", tr("&Previous Step"), Qt::ALT | Qt::Key_Left, [=] { classroom->step(-1); });
    add(menu, "lessonHelp", tr("&Writing Lessons"), {}, [this] { showManual(m_bench.window, "lessons.md"); });
}

void Commands::addHelpMenu(QMenu* menu)
{
    add(menu, "help", tr("&Manual"), Qt::Key_F1, [this] { showManual(m_bench.window, "window.md"); });
    add(menu, "rewriteHelp", tr("&Rewrites"), {}, [this] { showManual(m_bench.window, "rewrites.md"); });
    add(menu, "about", tr("&About Heddle"), {}, [this] {
        QMessageBox::about(
            m_bench.window, tr("About Heddle"),
            tr("Heddle %1 makes CUDA programs compute the same bits faster.\n\nIts code is under the MIT licence. With "
               "QScintilla and QCustomPlot, this window is under the GPL, version 3. Source that it exports is yours.")
                .arg(HEDDLE_VERSION));
    });
}

void Commands::goToLine()
{
    SourceEditor* editor = document()->editor();
    bool isAccepted = false;
    const int line = QInputDialog::getInt(m_bench.window, tr("Go to Line"), tr("Line"), editor->caretLine() + 1, 1,
                                          editor->lines(), 1, &isAccepted);
    if (isAccepted)
        editor->showPosition(editor->positionFromLineIndex(line - 1, 0));
}

void Commands::previewOwnPlan() const
{
    const std::string proposal = m_bench.docks->pane<ResultsPane>(Docks::Results)->selectedPlan();
    QString plan =
        QInputDialog::getText(m_bench.window, tr("Preview a Plan"),
                              tr("Rewrites and their settings, such as restrict,unroll=4. Help, Rewrites lists them."),
                              QLineEdit::Normal, fromSource(proposal));
    if (!plan.isEmpty() && m_bench.files->report(m_bench.inspection->chooseOwnPlan(plan.remove(' ').toStdString())))
        m_bench.area->showPreview();
}

void Commands::refresh()
{
    for (const auto& [guarded, obstacle] : m_obstacles) {
        const QString reason = obstacle();
        const QString keys = guarded->shortcut().toString(QKeySequence::NativeText);
        const QString purpose = guarded->whatsThis().isEmpty() || keys.isEmpty()
            ? guarded->whatsThis()
            : QString("%1 (%2)").arg(guarded->whatsThis(), keys);
        guarded->setEnabled(reason.isEmpty());
        guarded->setToolTip(plainToolTip(reason.isEmpty() ? purpose : reason));
    }
}

Document* Commands::document() const
{
    return m_bench.area->current();
}

} // namespace heddle::ui
