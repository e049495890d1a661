#pragma once

#include "jobs/GpuCalls.h"
#include "window/Workbench.h"

#include <QMainWindow>

namespace heddle::ui {

class Commands;
class Document;

/// Makes the parts of the workbench, and connects them. No pane knows another.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    /// A 1366x768 screen, less a title bar and a panel.
    static constexpr QSize smallSize{1340, 700};

    /// Settings and unsaved text are kept in `stateFolder`. Of `given`, the flags and the program's arguments count.
    explicit MainWindow(const QString& stateFolder, const Project& given = {}, GpuCalls gpuCalls = {});
    ~MainWindow() override;

    const Workbench& bench() const { return m_bench; }
    /// A source, a report or a lesson. A failure is shown in the banner.
    bool openFile(const QString& path) const;
    /// Whether all that is shown is current, with no work left in the background.
    bool isIdle() const;

protected:
    void closeEvent(QCloseEvent* event) override;
    bool focusNextPrevChild(bool isNext) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void connectDocuments();
    void connectPanes();
    void connectMeasurements();
    void openDropped(const QUrl& url);
    void showTitle();
    void offerFigureExport(const QPoint& point);

    Workbench m_bench;
    Commands* m_commands = nullptr;
};

} // namespace heddle::ui
