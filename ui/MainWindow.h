#pragma once

#include "jobs/TuneRunner.h"

#include <QMainWindow>
#include <QTimer>
#include <optional>

class QLabel;
class QStackedWidget;

namespace heddle {
struct Analysis;
}

namespace heddle::ui {

class AnalysisRunner;
class Banner;
class BenchmarkPanel;
class Document;
class FileActions;
class RemarkOverlay;
class ResultsPane;
class SourceEditor;
class SuggestionList;

/// Lays out the editor and the panes, and connects them to the background work. No pane knows another.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    /// Of `settings`, the flags and the program's arguments count.
    explicit MainWindow(const Project& settings = {}, GpuCalls gpuCalls = {});

    /// These two ask for no path, and show a failure in the banner.
    bool openFile(const QString& path);
    bool exportTo(const QString& path);

    /// Whether all that is shown is current, with no work left in the background.
    bool isIdle() const;

signals:
    void becameIdle();

protected:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void createLayout();
    void createMenus();
    void connectDocument();
    void connectAnalysis();
    void connectBenchmark();

    void openDropped(const QUrl& url);
    void showOpened();
    void showTitle();

    void analyse();
    void showAnalysis(const Analysis& analysis, bool isComplete);
    void setAnalysisStatus(const QString& status, bool isPending);
    void announceIfIdle();

    void benchmark(const TuneOptions& options);
    void dropReport(const QString& status);
    void takeReport(const TuneReport& report, const Project& tuned);
    void chooseAndExport();

    AnalysisRunner* m_analysisRunner;
    TuneRunner* m_tuneRunner;
    QTimer m_typingPause;
    bool m_isAnalysisPending = false;
    QString m_analysisFailure;
    std::optional<std::string> m_exportText;

    SourceEditor* m_editor;
    RemarkOverlay* m_overlay;
    Document* m_document;
    FileActions* m_files;
    Banner* m_banner;
    QStackedWidget* m_pages;
    SuggestionList* m_suggestions;
    BenchmarkPanel* m_benchmark;
    ResultsPane* m_results;
    QDockWidget* m_resultsDock;
    QLabel* m_analysisStatus;
    QLabel* m_formatStatus;
    QAction* m_exportAction = nullptr;
};

} // namespace heddle::ui
