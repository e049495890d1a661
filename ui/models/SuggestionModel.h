#pragma once

#include "Remark.h"

#include <QAbstractListModel>

namespace heddle::ui {

/// The remarks of the latest analysis, a row each. The display role is the title.
class SuggestionModel : public QAbstractListModel {
    Q_OBJECT

public:
    using QAbstractListModel::QAbstractListModel;

    void setRemarks(QList<Remark> remarks);
    const QList<Remark>& remarks() const { return m_remarks; }
    /// Invalid where no remark has that key.
    QModelIndex indexOf(const QString& key) const;

    int rowCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;

private:
    QList<Remark> m_remarks;
};

} // namespace heddle::ui
