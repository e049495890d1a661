#include "MainWindow.h"

#include "classroom/Classroom.h"
#include "editor/SourceEditor.h"
#include "panes/ResultsPane.h"
#include "panes/StartPage.h"
#include "panes/SuggestionPane.h"
#include "state/Inspection.h"
#include "state/Measurements.h"
#include "state/Preferences.h"
#include "widgets/Banner.h"
#include "widgets/Style.h"
#include "window/Bars.h"
#include "window/Commands.h"
#include "window/Docks.h"
#include "window/EditorArea.h"
#include "window/ExportActions.h"
#include "window/FileActions.h"
#include "window/Manual.h"

#include <QCloseEvent>
#include <QMenu>
#include <QMimeData>
#include <QScreen>

#include <algorithm>

namespace heddle::ui {

MainWindow::MainWindow(const QString& stateFolder, const Project& given, GpuCalls gpuCalls)
{
    Style::install();
    m_bench.window = this;
    m_bench.preferences = new Preferences(stateFolder, this);
    m_bench.inspection = new Inspection(this);
    m_bench.measurements = new Measurements(
        std::move(gpuCalls), [this](Document* document) { return m_commands->editSetup(document, true); }, this);
    m_bench.area = new EditorArea(m_bench);
    m_bench.docks = new Docks(m_bench);
    m_bench.files = new FileActions(m_bench, given);
    m_bench.exports = new ExportActions(m_bench);
    m_bench.classroom = new Classroom(m_bench);
    m_commands = new Commands(m_bench);
    setCentralWidget(m_bench.area);
    buildToolBar(m_bench, *m_commands);
    buildStatusBar(m_bench);
    setAcceptDrops(true);
    connectDocuments();
    connectPanes();
    connectMeasurements();
    showTitle();
    m_bench.area->showStartPage();

    if (!restoreGeometry(m_bench.preferences->value("geometry").toByteArray()))
        resize((screen()->availableSize() * 0.85).expandedTo(smallSize).boundedTo(screen()->availableSize()));
    m_bench.files->recover();
}

// Documents go while the parts that watch them are still there.
MainWindow::~MainWindow()
{
    m_bench.inspection->setDocument(nullptr);
    m_bench.area->disconnect();
    for (Document* document : m_bench.area->documents())
        m_bench.area->remove(document);
    Theme::setScale(1);
}

bool MainWindow::openFile(const QString& path) const
{
    return m_bench.files->open(path);
}

bool MainWindow::isIdle() const
{
    const GpuRunner* runner = m_bench.measurements->runner();
    return !m_bench.inspection->isBusy() && !m_bench.docks->isBusy() && !runner->isBusy()
        && runner->state() != GpuRunner::State::Probing;
}

void MainWindow::closeEvent(QCloseEvent* event)
{
    if (!m_bench.files->settleAll()) {
        event->ignore();
        return;
    }
    m_bench.measurements->runner()->cancel();
    m_bench.docks->saveLayout();
    m_bench.preferences->setValue("geometry", saveGeometry());
}

// To Qt, a dock behind another's tab is visible, and only lies outside the window.
bool MainWindow::focusNextPrevChild(bool isNext)
{
    QSet<QWidget*> passed;
    while (QMainWindow::focusNextPrevChild(isNext)) {
        if (!m_bench.docks->hides(focusWidget()) || passed.contains(focusWidget()))
            return true;
        passed << focusWidget();
    }
    return false;
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event)
{
    if (std::ranges::any_of(event->mimeData()->urls(), &QUrl::isLocalFile))
        event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event)
{
    // A move would have the file manager delete the file.
    event->setDropAction(Qt::CopyAction);
    event->accept();
    for (const QUrl& url : event->mimeData()->urls())
        openDropped(url);
}

void MainWindow::connectDocuments()
{
    EditorArea* area = m_bench.area;
    FileActions* files = m_bench.files;
    connect(area, &EditorArea::currentChanged, this, [this](Document* document) {
        m_bench.measurements->setDocument(document);
        m_bench.inspection->setDocument(document);
    });
    connect(area, &EditorArea::closeRequested, files, &FileActions::close);
    connect(area, &EditorArea::titleChanged, this, &MainWindow::showTitle);
    connect(area->startPage(), &StartPage::backRequested, area, &EditorArea::showSource);
    connect(area->startPage(), &StartPage::openRequested, files, &FileActions::chooseAndOpen);
    connect(area->startPage(), &StartPage::fileChosen, files, &FileActions::open);
    connect(area->startPage(), &StartPage::sampleChosen, files, &FileActions::openSample);
    connect(files, &FileActions::opened, this, [this](const Document* document) {
        connect(document->editor(), &QsciScintillaBase::SCN_URIDROPPED, this, &MainWindow::openDropped);
    });
    connect(m_bench.inspection, &Inspection::failed, area->banner(), &Banner::showError);
    connect(m_bench.inspection, &Inspection::recovered, area->banner(), &Banner::withdraw);
}

void MainWindow::connectPanes()
{
    const auto* suggestions = m_bench.docks->pane<SuggestionPane>(Docks::Suggestions);
    connect(suggestions, &SuggestionPane::previewRequested, m_bench.area, &EditorArea::showPreview);
    connect(suggestions, &SuggestionPane::helpRequested, this,
            [this](const QString& id) { showManual(this, "findings/" + id + ".md"); });
    const auto* results = m_bench.docks->pane<ResultsPane>(Docks::Results);
    connect(results, &ResultsPane::variantChosen, m_bench.area, &EditorArea::showVariant);
    connect(results, &ResultsPane::exportRequested, this,
            [this] { m_bench.exports->chooseAndExport(ExportActions::TunedSource); });
    setContextMenuPolicy(Qt::CustomContextMenu);
    connect(this, &QWidget::customContextMenuRequested, this, &MainWindow::offerFigureExport);
}

void MainWindow::connectMeasurements()
{
    Banner* banner = m_bench.area->banner();
    for (const auto& [signal, pane] : {std::pair{&Measurements::timingStarted, Docks::Results},
                                       {&Measurements::profilingStarted, Docks::Counters}}) {
        connect(m_bench.measurements, signal, this, [this, banner, id = pane] {
            banner->hide();
            m_bench.area->leaveStartPage();
            m_bench.docks->reveal(id);
        });
    }
    connect(m_bench.measurements, &Measurements::failed, banner, &Banner::showError);
    connect(m_bench.measurements, &Measurements::noticed, banner, [banner](const QString& notice, Document* document) {
        banner->showNotice(notice);
        connect(document, &Document::edited, banner, [=] { banner->withdraw(notice); }, Qt::SingleShotConnection);
    });
}

void MainWindow::openDropped(const QUrl& url)
{
    // The other program waits until the drop returns.
    if (url.isLocalFile())
        QTimer::singleShot(0, this, [this, url] { openFile(url.toLocalFile()); });
}

void MainWindow::showTitle()
{
    const Document* document = m_bench.area->current();
    setWindowTitle(document ? document->name().replace("[*]", "[*][*]") + "[*] – Heddle" : "[*]Heddle");
    setWindowModified(document && document->isModified());
}

void MainWindow::offerFigureExport(const QPoint& point)
{
    for (QWidget* figure : m_bench.docks->visibleFigures()) {
        if (!figure->rect().contains(figure->mapFromGlobal(mapToGlobal(point))))
            continue;
        QMenu menu(this);
        menu.addAction(tr("Export Picture…"));
        if (menu.exec(mapToGlobal(point)))
            m_bench.exports->chooseAndExport(figure);
    }
}

} // namespace heddle::ui
