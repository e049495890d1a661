#pragma once

#include "Plot.h"
#include "core/report/Ranking.h"

namespace heddle::ui {

/// The best gain that was measured with each block shape.
class ShapeHeatMap : public Plot {
    Q_OBJECT

public:
    ShapeHeatMap();

    /// Returns whether any shape was tried.
    bool present(const SiteReport& site, const std::vector<Standing>& standings);

signals:
    void variantClicked(const std::string& plan);

protected:
    QString descriptionAt(const QPoint& point) const override;

private:
    struct Cell {
        QPoint place;
        std::string plan;
        QString description;
    };

    const Cell* cellAt(const QPoint& point) const;

    std::vector<Cell> m_cells;
};

} // namespace heddle::ui
