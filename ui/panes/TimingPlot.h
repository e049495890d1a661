#pragma once

#include "ui/models/SiteTimingsModel.h"

#include <qcustomplot.h>

namespace heddle::ui {

/// One site's variants, the fastest first: a dot at each median, a bar from the least to the greatest sample,
/// and a line across for the original.
class TimingPlot : public QCustomPlot {
    Q_OBJECT

public:
    explicit TimingPlot(QWidget* parent = nullptr);

    void setTimings(const SiteTimings& site);

    int dotCount() const { return m_dots->dataCount(); }
    /// Ranks count from 1.
    QPoint dotPosition(int rank) const { return m_dots->dataPixelPosition(rank - 1).toPoint(); }
    QString winnerLabel() const { return m_winnerLabel->visible() ? m_winnerLabel->text() : QString(); }

protected:
    bool event(QEvent* event) override;

private:
    void plotDots();
    void fitAxes();
    void placeBaseline();
    void placeWinner(const std::optional<SiteReport>& outcome);
    static QString describe(const Timing& timing);
    QString descriptionAt(const QPoint& point) const;

    QList<Timing> m_ranked;
    std::optional<Timing> m_original;
    QCPGraph* m_dots;
    QCPErrorBars* m_intervals;
    QCPItemStraightLine* m_baseline;
    QCPItemText* m_baselineLabel;
    QCPItemTracer* m_winnerRing;
    QCPItemText* m_winnerLabel;
};

} // namespace heddle::ui
