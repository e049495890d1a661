#pragma once

#include "core/report/TuneReport.h"

#include <QTimer>
#include <QWidget>

class QComboBox;
class QLabel;
class QPushButton;

namespace heddle::ui {

class SiteTimingsModel;
class TimingPlot;

/// One benchmark's timings as they arrive, a launch site at a time, and then its summary.
class ResultsPane : public QWidget {
    Q_OBJECT

public:
    explicit ResultsPane(QWidget* parent = nullptr);

    /// Empties the pane, but for `status`.
    void reset(const QString& status = {});
    void setStatus(const QString& status);
    /// Takes constant time: the plot catches up a few times a second.
    void add(const VariantResult& result);
    void showReport(const TuneReport& report);

signals:
    void exportRequested();

private:
    void refresh();
    void proposeSite(int row);

    SiteTimingsModel* m_model;
    QString m_device;
    bool m_hasUserChosenSite = false;
    QTimer m_refreshTimer;
    QLabel* m_summary;
    QPushButton* m_export;
    QComboBox* m_sites;
    QLabel* m_caption;
    QLabel* m_placeholder;
    TimingPlot* m_plot;
};

} // namespace heddle::ui
