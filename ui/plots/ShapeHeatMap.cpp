#include "ShapeHeatMap.h"

#include "core/report/AnalysisWords.h"

#include <algorithm>
#include <set>

namespace heddle::ui {

ShapeHeatMap::ShapeHeatMap()
    : Plot("shapeHeatMap", tr("Block shapes"))
{
    connect(this, &QCustomPlot::mouseRelease, this, [this](const QMouseEvent* event) {
        if (const Cell* cell = cellAt(event->pos()); cell && event->button() == Qt::LeftButton)
            emit variantClicked(std::string(cell->plan));
    });
}

bool ShapeHeatMap::present(const SiteReport& site, const std::vector<Standing>& standings)
{
    begin(tr("Block width; each cell is the best gain measured"), tr("Height"));
    m_cells.clear();
    const std::vector<std::pair<Dim3, Standing>> best = bestByBlockShape(site, standings);
    if (best.empty())
        return false;

    std::array<std::set<uint32_t>, 2> sizes;
    for (size_t axis = 0; axis < sizes.size(); ++axis) {
        QStringList names;
        for (const auto& [shape, standing] : best)
            sizes[axis].insert(shape[axis]);
        for (const uint32_t size : sizes[axis])
            names << QString::number(size);
        setCategories(axis == 0 ? xAxis : yAxis, names);
    }

    // One hue from pale to strong can be read with any colour vision.
    const double greatest = *best.front().second.speedup;
    const double least = *best.back().second.speedup;
    for (const auto& [shape, standing] : best) {
        const QPoint place(int(std::distance(sizes[0].begin(), sizes[0].find(shape[0]))),
                           int(std::distance(sizes[1].begin(), sizes[1].find(shape[1]))));
        const double speedup = *standing.speedup;
        const double rise = greatest > least ? (speedup - least) / (greatest - least) : 1;
        const auto strength = float(0.08 + 0.92 * rise * rise);
        addBox(QRectF(QPointF(place) - QPointF(0.5, 0.5), QSizeF(1, 1)), theme().tint(theme().accent, strength));
        QFont figures = font();
        figures.setPointSizeF(figures.pointSizeF() * (sizes[1].size() > 6 ? 0.8 : 1));
        figures.setBold(m_cells.empty());
        addLabel(QString::number(speedup, 'f', speedup < 10 ? 2 : 1), place, Qt::AlignCenter,
                 strength > 0.65 ? theme().paper : theme().ink)
            ->setFont(figures);
        const VariantResult& variant = site.variants[standing.variant];
        m_cells.push_back({place, variant.plan,
                           tr("Blocks of %1: %2, %3\n%4")
                               .arg(fromSource(toString(shape)), formatMs(standing.timing->medianMs),
                                    formatGain(speedup), nameOf(variant))});
    }
    return true;
}

const ShapeHeatMap::Cell* ShapeHeatMap::cellAt(const QPoint& point) const
{
    const QPoint place = QPointF(xAxis->pixelToCoord(point.x()), yAxis->pixelToCoord(point.y())).toPoint();
    const auto found = std::ranges::find(m_cells, place, &Cell::place);
    return found == m_cells.end() ? nullptr : &*found;
}

QString ShapeHeatMap::descriptionAt(const QPoint& point) const
{
    const Cell* cell = cellAt(point);
    return cell ? cell->description : QString();
}

} // namespace heddle::ui
