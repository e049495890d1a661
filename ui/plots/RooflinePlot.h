#pragma once

#include "Plot.h"
#include "core/profile/RooflineChart.h"

namespace heddle::ui {

/// Launches under their device's roof. Those without floating-point work stand side by side under its bandwidth.
class RooflinePlot : public Plot {
    Q_OBJECT

public:
    RooflinePlot();

    /// Returns whether the chart has any points.
    bool present(const RooflineChart& chart, const std::string& chosenPlan);

protected:
    QString descriptionAt(const QPoint& point) const override;

private:
    void drawRoof(const RooflineChart& chart);
    void drawBandwidth(const RooflineChart& chart);

    QList<QPointF> m_places;
    QStringList m_descriptions;
};

} // namespace heddle::ui
