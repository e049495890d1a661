#include "RooflinePlot.h"

#include "core/report/Ranking.h"

#include <algorithm>

namespace heddle::ui {

namespace {

constexpr double giga = 1e9;
constexpr int reachPixels = 10;

} // namespace

RooflinePlot::RooflinePlot()
    : Plot("rooflinePlot", tr("Roofline"))
{
}

bool RooflinePlot::present(const RooflineChart& chart, const std::string& chosenPlan)
{
    m_places.clear();
    m_descriptions.clear();
    if (chart.points.empty())
        return false;
    const bool computes = std::ranges::all_of(chart.points, [](const auto& point) { return point.flopsPerSecond > 0; });
    QList<double> xs, ys;
    for (const RooflineChart::Point& point : chart.points) {
        xs << (computes ? point.flopsPerByte : point.plan.empty() ? 0 : 1);
        ys << (computes ? point.flopsPerSecond : point.bytesPerSecond) / giga;
        m_places.emplace_back(xs.last(), ys.last());
        m_descriptions << tr("%1\n%2 GFLOP/s, %3 GB/s: %4% of the roof")
                              .arg(nameOf({.plan = point.plan}), QString::number(point.flopsPerSecond / giga, 'f', 0),
                                   QString::number(point.bytesPerSecond / giga, 'f', 0),
                                   QString::number(100 * point.shareOfRoof, 'f', 0));
    }
    computes ? drawRoof(chart) : drawBandwidth(chart);

    addDots(xs, ys, {QCPScatterStyle::ssDisc, theme().accent, 5});
    for (qsizetype index = 0; index < xs.size(); ++index) {
        const RooflineChart::Point& point = chart.points[index];
        const bool isOriginal = point.plan.empty();
        if (!isOriginal && point.plan != chosenPlan)
            continue;
        addDots({xs[index]}, {ys[index]}, isOriginal ? originalMark() : chosenMark());
        // To opposite sides, since the two may lie close together.
        addLabel((isOriginal ? tr("Original: %1% of the roof") : tr("Tuned: %1% of the roof"))
                     .arg(qRound(100 * point.shareOfRoof)),
                 m_places[index], (isOriginal ? Qt::AlignRight : Qt::AlignLeft) | Qt::AlignTop,
                 isOriginal ? theme().ink : theme().gain, 10);
    }
    return true;
}

void RooflinePlot::drawRoof(const RooflineChart& chart)
{
    begin(tr("Flops for each byte of device memory"), tr("GFLOP/s"));
    const double peak = chart.peakFlopsPerSecond / giga;
    const double bandwidth = chart.peakBytesPerSecond / giga;
    const double ridge = peak / bandwidth;
    QCPRange xRange(ridge, ridge);
    QCPRange yRange(peak / 20, peak);
    for (const QPointF& place : std::as_const(m_places)) {
        xRange.expand(place.x());
        yRange.expand(place.y());
    }
    xRange = {xRange.lower / 20, xRange.upper * 20};
    setLogarithmic(xAxis, xRange);
    setLogarithmic(yAxis, {yRange.lower / 4, yRange.upper * 3});
    xAxis->grid()->setVisible(true);

    QCPGraph* roof = addGraph();
    roof->setData({xRange.lower, ridge, xRange.upper}, {xRange.lower * bandwidth, peak, peak});
    roof->setPen(QPen(theme().ink, 2));
    addLabel(tr("%1 GFLOP/s").arg(peak, 0, 'f', 0), {xRange.upper, peak}, Qt::AlignRight | Qt::AlignBottom, theme().ink,
             4);
    addLabel(tr("%1 GB/s").arg(bandwidth, 0, 'f', 0), {ridge / 3, peak / 3}, Qt::AlignRight | Qt::AlignBottom,
             theme().ink, 4);
}

void RooflinePlot::drawBandwidth(const RooflineChart& chart)
{
    begin(tr("This kernel does no floating-point work, so only memory sets a roof"), tr("GB/s"));
    const double bandwidth = chart.peakBytesPerSecond / giga;
    setCategories(xAxis, {tr("original"), tr("variants")});
    yAxis->setRange(0, 1.25 * std::max(bandwidth, std::ranges::max(m_places, {}, &QPointF::y).y()));
    addLevel(bandwidth, QPen(theme().ink, 2));
    addLabel(tr("%1 GB/s").arg(bandwidth, 0, 'f', 0), {-0.5, bandwidth}, Qt::AlignLeft | Qt::AlignBottom, theme().ink,
             4);
}

QString RooflinePlot::descriptionAt(const QPoint& point) const
{
    const auto distanceTo = [&](const QPointF& place) {
        return QLineF(point, {xAxis->coordToPixel(place.x()), yAxis->coordToPixel(place.y())}).length();
    };
    const auto nearest = std::ranges::min_element(m_places, {}, distanceTo);
    const bool isNear = nearest != m_places.end() && distanceTo(*nearest) <= reachPixels;
    return isNear ? m_descriptions[nearest - m_places.begin()] : QString();
}

} // namespace heddle::ui
