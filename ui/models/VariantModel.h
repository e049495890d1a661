#pragma once

#include "core/report/Ranking.h"

#include <QAbstractTableModel>

namespace heddle::ui {

/// One site's variants, a row each. Those that are not ranked come last in any order of the figures.
class VariantModel : public QAbstractTableModel {
    Q_OBJECT

public:
    enum Column { Speedup, Median, Spread, Outcome, Registers, Plan, ColumnCount };

    void setVariants(const SiteReport& site, const std::vector<Standing>& standings);
    const std::string& planAt(int row) const { return m_rows[row].plan; }
    /// -1 where there is none.
    int rowOf(const std::string& plan) const;

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    void sort(int column, Qt::SortOrder order) override;

private:
    struct Row {
        Standing standing;
        std::string plan;
        std::string detail;
        Verdict verdict = Verdict::Unclear;
        int registers = 0;
        bool isChosen = false;

        std::optional<double> figure(int column) const;
        QString text(int column) const;
    };

    void sortRows();

    std::vector<Row> m_rows;
    int m_sortColumn = Median;
    Qt::SortOrder m_sortOrder = Qt::AscendingOrder;
};

} // namespace heddle::ui
