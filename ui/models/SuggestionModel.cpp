#include "SuggestionModel.h"

#include "ui/widgets/PlainText.h"

#include <algorithm>

namespace heddle::ui {

void SuggestionModel::setRemarks(QList<Remark> remarks)
{
    beginResetModel();
    m_remarks = std::move(remarks);
    endResetModel();
}

QModelIndex SuggestionModel::indexOf(const QString& key) const
{
    return index(int(std::ranges::find(m_remarks, key, &Remark::key) - m_remarks.begin()));
}

int SuggestionModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : int(m_remarks.size());
}

QVariant SuggestionModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    const Remark& remark = m_remarks[index.row()];
    switch (role) {
    case Qt::DisplayRole:
        return remark.title;
    case Qt::ToolTipRole:
        return plainToolTip(QString("%1\n%2").arg(remark.place, remark.explanation()).trimmed());
    case Qt::AccessibleDescriptionRole:
        return remark.explanation();
    default:
        return {};
    }
}

} // namespace heddle::ui
