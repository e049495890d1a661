#include "VariantModel.h"

#include "core/report/AnalysisWords.h"
#include "ui/widgets/PlainText.h"
#include "ui/widgets/Theme.h"

#include <algorithm>

namespace heddle::ui {

std::optional<double> VariantModel::Row::figure(int column) const
{
    const std::optional<Timing>& timing = standing.timing;
    switch (column) {
    case Speedup:
        return standing.speedup;
    case Median:
        return timing ? std::optional(timing->medianMs) : std::nullopt;
    case Spread:
        return timing ? std::optional((timing->maxMs - timing->minMs) / timing->medianMs) : std::nullopt;
    case Outcome:
        return int(verdict);
    case Registers:
        return registers > 0 ? std::optional(registers) : std::nullopt;
    default:
        return std::nullopt;
    }
}

QString VariantModel::Row::text(int column) const
{
    if (column == Plan)
        return plan.empty() ? tr("original") : fromSource(plan);
    if (column == Outcome)
        return isChosen ? tr("chosen") : fromSource(toString(verdict));
    const std::optional<double> value = figure(column);
    if (!value)
        return {};
    return column == Speedup ? formatGain(*value)
        : column == Median   ? formatMs(*value)
        : column == Spread   ? QString::number(100 * *value, 'f', 1) + '%'
                             : QString::number(*value);
}

void VariantModel::setVariants(const SiteReport& site, const std::vector<Standing>& standings)
{
    beginResetModel();
    m_rows.clear();
    for (const Standing& standing : standings) {
        const VariantResult& variant = site.variants[standing.variant];
        const bool isChosen = !site.plan.empty() && variant.plan == site.plan && variant.verdict == Verdict::Faster;
        m_rows.push_back({standing, variant.plan, variant.detail, variant.verdict, variant.registers, isChosen});
    }
    sortRows();
    endResetModel();
}

int VariantModel::rowOf(const std::string& plan) const
{
    const auto found = std::ranges::find(m_rows, plan, &Row::plan);
    return found == m_rows.end() ? -1 : int(found - m_rows.begin());
}

int VariantModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : int(m_rows.size());
}

int VariantModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : ColumnCount;
}

QVariant VariantModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    const Row& row = m_rows[index.row()];
    const bool isText = index.column() == Outcome || index.column() == Plan;
    switch (role) {
    case Qt::DisplayRole:
        return row.text(index.column());
    case Qt::ToolTipRole:
        return plainToolTip((row.text(Plan) + '\n' + fromSource(row.detail)).trimmed());
    case Qt::TextAlignmentRole:
        return int((isText ? Qt::AlignLeft : Qt::AlignRight) | Qt::AlignVCenter);
    case Qt::ForegroundRole: {
        const Theme& theme = Theme::current();
        return row.isChosen ? theme.gain : row.standing.timing ? theme.ink : theme.dimInk;
    }
    default:
        return {};
    }
}

QVariant VariantModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    const QStringList headings{tr("Gain"), tr("Median"), tr("Spread"), tr("Verdict"), tr("Regs"), tr("Plan")};
    const QStringList meanings{tr("The original's median time over this one's, measured"),
                               tr("Measured"),
                               tr("From the least to the greatest sample, as a share of the median"),
                               tr("Only variants whose results passed the check are ranked"),
                               tr("Registers a thread, from the compiler"),
                               tr("As `heddle rewrite --apply` takes it")};
    if (orientation != Qt::Horizontal || (role != Qt::DisplayRole && role != Qt::ToolTipRole))
        return {};
    return (role == Qt::DisplayRole ? headings : meanings).value(section);
}

void VariantModel::sort(int column, Qt::SortOrder order)
{
    beginResetModel();
    m_sortColumn = column;
    m_sortOrder = order;
    sortRows();
    endResetModel();
}

void VariantModel::sortRows()
{
    const bool rises = m_sortOrder == Qt::AscendingOrder;
    std::ranges::stable_sort(m_rows, [&](const Row& left, const Row& right) {
        if (m_sortColumn == Plan)
            return rises ? left.plan < right.plan : right.plan < left.plan;
        const std::optional<double> first = left.figure(m_sortColumn);
        const std::optional<double> second = right.figure(m_sortColumn);
        return first && (!second || (rises ? *first < *second : *second < *first));
    });
}

} // namespace heddle::ui
