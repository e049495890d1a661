#include "SuggestionList.h"

#include "SuggestionDelegate.h"
#include "ui/models/SuggestionModel.h"

#include <QScopedValueRollback>

namespace heddle::ui {

SuggestionList::SuggestionList(QWidget* parent)
    : QListView(parent)
    , m_model(new SuggestionModel(this))
{
    setModel(m_model);
    setItemDelegate(new SuggestionDelegate(this));
    setAccessibleName(tr("Suggestions"));
    setFrameShape(QFrame::NoFrame);
    // Row heights depend on the width, which a scroll bar that came and went would change.
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setVerticalScrollMode(ScrollPerPixel);
    setResizeMode(Adjust);
    setWordWrap(true);
    connect(this, &QListView::clicked, this, &SuggestionList::chosen);
}

void SuggestionList::setRemarks(const QList<Remark>& remarks)
{
    const QScopedValueRollback restoring(m_isRestoring, true);
    m_model->setRemarks(remarks);
    if (remarks.isEmpty())
        m_chosenKey.clear();
    const QModelIndex same = m_model->indexOf(m_chosenKey);
    setCurrentIndex(same.isValid() ? same : m_model->index(0));
    emit selectedChanged();
}

void SuggestionList::choose(const QString& key)
{
    setCurrentIndex(m_model->indexOf(key));
}

std::optional<Remark> SuggestionList::selected() const
{
    const QModelIndex current = currentIndex();
    return current.isValid() ? std::optional(m_model->remarks()[current.row()]) : std::nullopt;
}

void SuggestionList::currentChanged(const QModelIndex& current, const QModelIndex& previous)
{
    QListView::currentChanged(current, previous);
    if (m_isRestoring || !current.isValid())
        return;
    m_chosenKey = m_model->remarks()[current.row()].key;
    emit selectedChanged();
    emit chosen();
}

} // namespace heddle::ui
