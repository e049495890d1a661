#pragma once

#include "Plot.h"
#include "core/report/Ranking.h"

namespace heddle::ui {

/// One site's variants, the fastest first: a dot at each median, a bar from the least to the greatest sample,
/// and a line across for the original.
class TimingPlot : public Plot {
    Q_OBJECT

public:
    TimingPlot();

    /// Until the search `hasChosen`, the fastest leads.
    void present(const SiteReport& site, const std::vector<Standing>& standings, bool hasChosen);

    /// The original is among the dots.
    int dotCount() const { return int(m_dots.size()); }
    /// Ranks count from 0.
    QPoint dotPosition(int rank) const;
    const QString& winnerLabel() const { return m_winnerLabel; }

signals:
    void variantClicked(const std::string& plan);

protected:
    QString descriptionAt(const QPoint& point) const override;

private:
    struct Dot {
        std::string plan;
        Timing timing;
        Verdict verdict = Verdict::Unclear;
    };

    void fitAxes();
    void plotDots();
    void markOriginal();
    void markWinner(const std::string& plan, bool hasChosen);
    int rankOf(const std::string& plan) const;
    const Dot* dotAt(const QPoint& point) const;

    std::vector<Dot> m_dots;
    QString m_winnerLabel;
};

} // namespace heddle::ui
