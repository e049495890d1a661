#include "OccupancyPlot.h"

#include <algorithm>
#include <cmath>

namespace heddle::ui {

OccupancyPlot::OccupancyPlot(const QString& objectName, const QString& resource, double unit)
    : Plot(objectName, resource)
    , m_unit(unit)
{
    setCursor(Qt::SizeHorCursor);
    connect(this, &QCustomPlot::mousePress, this, &OccupancyPlot::drag);
    connect(this, &QCustomPlot::mouseMove, this, &OccupancyPlot::drag);
}

void OccupancyPlot::present(const std::vector<OccupancyPoint>& curve, const OccupancyPoint& mark,
                            const OccupancyPoint& original, bool isLimit)
{
    m_curve = curve;
    begin(isLimit ? tr("%1: the limit").arg(accessibleName()) : accessibleName(), {});
    if (isLimit)
        xAxis->setLabelColor(theme().warning);
    QCPGraph* steps = addGraph();
    for (const OccupancyPoint& point : curve)
        steps->addData(double(point.at) / m_unit, 100 * point.fraction);
    // A resource is handed out in steps, and a part of one takes the whole.
    steps->setLineStyle(QCPGraph::lsStepRight);
    steps->setPen(QPen(theme().accent, 2));
    QColor wash = theme().accent;
    wash.setAlpha(30);
    steps->setBrush(wash);

    const double end = double(curve.back().at) / m_unit;
    xAxis->setRange(-0.03 * end, 1.03 * end);
    xAxis->ticker()->setTickCount(4);
    auto shares = QSharedPointer<QCPAxisTickerText>::create();
    shares->addTicks({0, 50, 100}, {"0", "50%", "100%"});
    yAxis->setTicker(shares);
    yAxis->setRange(0, 112);

    addDots({double(original.at) / m_unit}, {100 * original.fraction}, originalMark());
    if (mark.at != original.at || mark.fraction != original.fraction)
        addDots({double(mark.at) / m_unit}, {100 * mark.fraction}, chosenMark());
}

void OccupancyPlot::drag(const QMouseEvent* event)
{
    if (!event->buttons().testFlag(Qt::LeftButton) || m_curve.empty())
        return;
    const double wanted = xAxis->pixelToCoord(event->position().x()) * m_unit;
    emit dragged(std::ranges::min(m_curve, {}, [&](const OccupancyPoint& point) {
                     return std::abs(double(point.at) - wanted);
                 }).at);
}

} // namespace heddle::ui
