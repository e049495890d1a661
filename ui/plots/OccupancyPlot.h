#pragma once

#include "Plot.h"
#include "analysis/model/Occupancy.h"

namespace heddle::ui {

/// Occupancy against one resource, with a mark that can be dragged.
class OccupancyPlot : public Plot {
    Q_OBJECT

public:
    /// The axis shows the resource in multiples of `unit`.
    OccupancyPlot(const QString& objectName, const QString& resource, double unit);

    /// `original` is where the kernel was before it was changed or explored.
    void present(const std::vector<OccupancyPoint>& curve, const OccupancyPoint& mark, const OccupancyPoint& original,
                 bool isLimit);

signals:
    void dragged(int64_t value);

private:
    void drag(const QMouseEvent* event);

    double m_unit;
    std::vector<OccupancyPoint> m_curve;
};

} // namespace heddle::ui
