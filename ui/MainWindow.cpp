#include "MainWindow.h"

#include "FileActions.h"
#include "editor/Document.h"
#include "editor/RemarkOverlay.h"
#include "editor/SourceEditor.h"
#include "jobs/AnalysisRunner.h"
#include "panes/BenchmarkPanel.h"
#include "panes/ResultsPane.h"
#include "panes/StartPage.h"
#include "panes/SuggestionList.h"
#include "widgets/Banner.h"
#include "widgets/PlainText.h"

#include <QCloseEvent>
#include <QDockWidget>
#include <QMenuBar>
#include <QMimeData>
#include <QStackedWidget>
#include <QStatusBar>
#include <QVBoxLayout>
#include <algorithm>

namespace heddle::ui {

namespace {

constexpr int typingPauseMs = 400;
constexpr int statusMessageMs = 5000;

QWidget* newColumn(QWidget* top, QWidget* bottom, QWidget* growing)
{
    auto* column = new QWidget;
    auto* layout = new QVBoxLayout(column);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(top);
    layout->addWidget(bottom);
    layout->setStretchFactor(growing, 1);
    return column;
}

QDockWidget* newDock(const QString& objectName, const QString& title, QWidget* content)
{
    auto* dock = new QDockWidget(title);
    dock->setObjectName(objectName);
    dock->setFeatures(QDockWidget::DockWidgetMovable);
    dock->setWidget(content);
    return dock;
}

QUrl droppedFile(const QDropEvent& event)
{
    const QUrl url = event.mimeData()->urls().value(0);
    return url.isLocalFile() ? url : QUrl();
}

} // namespace

MainWindow::MainWindow(const Project& settings, GpuCalls gpuCalls)
    : m_analysisRunner(new AnalysisRunner(this))
    , m_tuneRunner(new TuneRunner(std::move(gpuCalls), this))
    , m_editor(new SourceEditor)
    , m_overlay(new RemarkOverlay(m_editor))
    , m_document(new Document(m_editor, settings))
    , m_files(new FileActions(m_document, this))
    , m_banner(new Banner)
    , m_pages(new QStackedWidget)
    , m_suggestions(new SuggestionList)
    , m_benchmark(new BenchmarkPanel(m_tuneRunner, settings.programArguments))
    , m_results(new ResultsPane)
    , m_resultsDock(newDock("resultsDock", tr("Timings"), m_results))
    , m_analysisStatus(newPlainLabel("analysisStatus", this))
    , m_formatStatus(new QLabel(this))
{
    setWindowTitle("Heddle");
    setAcceptDrops(true);
    createLayout();
    createMenus();
    connectDocument();
    connectAnalysis();
    connectBenchmark();
}

bool MainWindow::openFile(const QString& path)
{
    return m_files->open(path);
}

bool MainWindow::exportTo(const QString& path)
{
    return m_exportText && m_files->exportTo(path, *m_exportText);
}

bool MainWindow::isIdle() const
{
    const TuneRunner::State state = m_tuneRunner->state();
    return !m_isAnalysisPending && (state == TuneRunner::State::Ready || state == TuneRunner::State::Unavailable);
}

void MainWindow::closeEvent(QCloseEvent* event)
{
    if (!m_files->settleEdits()) {
        event->ignore();
        return;
    }
    m_typingPause.stop();
    m_analysisRunner->abandon();
    m_tuneRunner->cancel();
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event)
{
    if (!droppedFile(*event).isEmpty())
        event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event)
{
    // A move would have the file manager delete the file.
    event->setDropAction(Qt::CopyAction);
    event->accept();
    openDropped(droppedFile(*event));
}

void MainWindow::createLayout()
{
    auto* startPage = new StartPage;
    connect(startPage, &StartPage::openRequested, m_files, &FileActions::chooseAndOpen);
    m_pages->addWidget(startPage);
    m_pages->addWidget(m_editor);
    setCentralWidget(newColumn(m_banner, m_pages, m_pages));

    QDockWidget* suggestions =
        newDock("suggestionsDock", tr("Suggestions"), newColumn(m_suggestions, m_benchmark, m_suggestions));
    setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea);
    addDockWidget(Qt::RightDockWidgetArea, suggestions);
    addDockWidget(Qt::BottomDockWidgetArea, m_resultsDock);
    suggestions->hide();
    m_resultsDock->hide();
    const auto showDocks = [this, suggestions] {
        suggestions->show();
        m_resultsDock->show();
        resizeDocks({suggestions}, {width() / 3}, Qt::Horizontal);
        resizeDocks({m_resultsDock}, {m_resultsDock->minimumSizeHint().height()}, Qt::Vertical);
    };
    connect(m_document, &Document::opened, this, showDocks, Qt::SingleShotConnection);

    m_analysisStatus->setWordWrap(false);
    m_analysisStatus->setIndent(4);
    statusBar()->addWidget(m_analysisStatus, 1);
    statusBar()->addPermanentWidget(m_formatStatus);

    // A 1366x768 screen, less a title bar and a panel.
    resize(1340, 700);
}

void MainWindow::createMenus()
{
    const auto add = [](QMenu* menu, const QString& text, const QKeySequence& keys, auto* receiver, auto slot) {
        QAction* action = menu->addAction(text);
        action->setShortcut(keys);
        connect(action, &QAction::triggered, receiver, slot);
        return action;
    };
    QMenu* file = menuBar()->addMenu(tr("&File"));
    add(file, tr("&Open…"), QKeySequence::Open, m_files, &FileActions::chooseAndOpen);
    QAction* save = add(file, tr("&Save"), QKeySequence::Save, m_files, &FileActions::save);
    QAction* saveAs =
        add(file, tr("Save &As…"), Qt::CTRL | Qt::SHIFT | Qt::Key_S, m_files, &FileActions::chooseAndSave);
    m_exportAction = add(file, tr("&Export Tuned Source…"), Qt::CTRL | Qt::Key_E, this, &MainWindow::chooseAndExport);
    m_exportAction->setEnabled(false);
    file->addSeparator();
    add(file, tr("&Quit"), Qt::CTRL | Qt::Key_Q, this, &QWidget::close);

    QMenu* edit = menuBar()->addMenu(tr("&Edit"));
    QAction* undo = add(edit, tr("&Undo"), QKeySequence::Undo, m_editor, &QsciScintilla::undo);
    QAction* redo = add(edit, tr("&Redo"), QKeySequence::Redo, m_editor, &QsciScintilla::redo);

    for (QAction* action : {save, saveAs, undo, redo}) {
        action->setEnabled(false);
        connect(m_document, &Document::opened, action, [action] { action->setEnabled(true); });
    }
}

void MainWindow::connectDocument()
{
    connect(m_document, &Document::opened, this, &MainWindow::showOpened);
    connect(m_document, &Document::edited, this, &MainWindow::showTitle);
    connect(m_document, &Document::written, this, &MainWindow::showTitle);
    connect(m_editor, &QsciScintillaBase::SCN_URIDROPPED, this, &MainWindow::openDropped);
    connect(m_files, &FileActions::failed, m_banner, &Banner::showError);
    connect(m_files, &FileActions::succeeded, this,
            [this](const QString& message) { statusBar()->showMessage(message, statusMessageMs); });
}

void MainWindow::connectAnalysis()
{
    m_typingPause.setSingleShot(true);
    m_typingPause.setInterval(typingPauseMs);
    connect(&m_typingPause, &QTimer::timeout, this, &MainWindow::analyse);
    connect(m_document, &Document::edited, this, [this] {
        m_analysisRunner->abandon();
        setAnalysisStatus(tr("Analysing…"), true);
        m_typingPause.start();
    });

    connect(m_analysisRunner, &AnalysisRunner::analysed, this, &MainWindow::showAnalysis);
    connect(m_analysisRunner, &AnalysisRunner::failed, this, [this](const QString& message) {
        m_overlay->setRemarks({});
        m_suggestions->setRemarks({});
        m_banner->showError(message);
        m_analysisFailure = message;
        setAnalysisStatus(tr("The analysis failed"), false);
    });

    connect(m_suggestions, &SuggestionList::selectedChanged, this, [this] {
        m_overlay->select(m_suggestions->selected());
        m_benchmark->setSelected(m_suggestions->selected());
    });
    connect(m_suggestions, &SuggestionList::chosen, m_overlay, &RemarkOverlay::scrollToSelected);
    connect(m_overlay, &RemarkOverlay::activated, m_suggestions, &SuggestionList::choose);
}

void MainWindow::connectBenchmark()
{
    connect(m_benchmark, &BenchmarkPanel::requested, this, &MainWindow::benchmark);
    connect(m_results, &ResultsPane::exportRequested, this, &MainWindow::chooseAndExport);
    connect(m_tuneRunner, &TuneRunner::measured, m_results, &ResultsPane::add);
    connect(m_tuneRunner, &TuneRunner::finished, this, &MainWindow::takeReport);
    connect(m_tuneRunner, &TuneRunner::failed, this, [this](const QString& message) {
        m_results->setStatus(tr("The benchmark failed. The source is as it was."));
        m_banner->showError(message);
    });
    connect(m_tuneRunner, &TuneRunner::stateChanged, this, [this] {
        if (m_tuneRunner->state() == TuneRunner::State::Cancelling)
            m_results->setStatus(tr("The benchmark was cancelled. The source is as it was."));
        announceIfIdle();
    });
}

void MainWindow::openDropped(const QUrl& url)
{
    // The other program waits until the drop returns, so any question about unsaved text comes after it.
    if (url.isLocalFile())
        QTimer::singleShot(0, this, [this, url] { openFile(url.toLocalFile()); });
}

void MainWindow::showOpened()
{
    m_tuneRunner->cancel();
    dropReport({});
    m_banner->hide();
    m_overlay->setRemarks({});
    m_suggestions->setRemarks({});
    m_formatStatus->setText(m_editor->formatName());
    m_pages->setCurrentWidget(m_editor);
    m_editor->setFocus();
    showTitle();
    analyse();
}

void MainWindow::showTitle()
{
    setWindowTitle(m_document->name() + "[*] – Heddle");
    setWindowModified(m_document->isModified());
}

void MainWindow::analyse()
{
    m_typingPause.stop();
    setAnalysisStatus(tr("Analysing…"), true);
    m_analysisRunner->start(m_document->project());
}

void MainWindow::showAnalysis(const Analysis& analysis, bool isComplete)
{
    m_banner->withdraw(m_analysisFailure);
    const QList<Remark> remarks = remarksOf(analysis);
    m_overlay->setRemarks(remarks);
    m_suggestions->setRemarks(remarks);

    QString status =
        tr("Analysis current. Findings are predicted for %1.").arg(QString::fromStdString(analysis.deviceName));
    if (!analysis.program->errors.empty())
        status = tr("The source does not compile");
    else if (analysis.kernels.empty())
        status = tr("The source has no kernel");
    else if (!isComplete)
        status = tr("Asking the compiler about registers…");
    setAnalysisStatus(status, !isComplete);
}

void MainWindow::setAnalysisStatus(const QString& status, bool isPending)
{
    m_analysisStatus->setText(status);
    m_isAnalysisPending = isPending;
    announceIfIdle();
}

void MainWindow::announceIfIdle()
{
    if (isIdle())
        emit becameIdle();
}

void MainWindow::benchmark(const TuneOptions& options)
{
    Project project = m_document->project();
    project.programArguments = m_benchmark->programArguments();
    m_banner->hide();
    dropReport(tr("Benchmarking…"));
    // Until there is something to plot, the editor has the room.
    resizeDocks({m_resultsDock}, {std::max(m_resultsDock->height(), height() * 2 / 5)}, Qt::Vertical);
    m_tuneRunner->start(std::move(project), options);
}

void MainWindow::dropReport(const QString& status)
{
    m_exportText.reset();
    m_exportAction->setEnabled(false);
    m_results->reset(status);
}

void MainWindow::takeReport(const TuneReport& report, const Project& tuned)
{
    m_exportText = report.exportText;
    m_exportAction->setEnabled(true);
    m_results->showReport(report);

    if (report.finalCheck == FinalCheck::Failed) {
        m_banner->showError(QString::fromStdString(report.finalCheckDetail));
        return;
    }
    if (report.exportText == tuned.text)
        return;
    if (m_editor->source() != tuned.text) {
        m_banner->showNotice(tr("The text was edited during the benchmark, so the editor keeps your edits. "
                                "Export writes the tuned source, which lacks them."));
    } else {
        m_editor->replaceSource(report.exportText);
        const QString notice =
            tr("The editor now holds the tuned source. Undo takes it back; Save or Export keeps it.");
        m_banner->showNotice(notice);
        connect(
            m_document, &Document::edited, this, [this, notice] { m_banner->withdraw(notice); },
            Qt::SingleShotConnection);
    }
}

void MainWindow::chooseAndExport()
{
    if (m_exportText)
        m_files->chooseAndExport(*m_exportText);
}

} // namespace heddle::ui
