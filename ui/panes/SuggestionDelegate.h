#pragma once

#include <QStyledItemDelegate>

class QListView;

namespace heddle::ui {

/// Paints a row of a SuggestionModel: a shape, the title, the place and the predicted gain, over the wrapped text.
class SuggestionDelegate : public QStyledItemDelegate {
public:
    explicit SuggestionDelegate(QListView* view);

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;
    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override;

private:
    QListView* m_view;
};

} // namespace heddle::ui
