#include "SuggestionDelegate.h"

#include "ui/models/SuggestionModel.h"
#include "ui/widgets/RemarkGlyph.h"
#include "ui/widgets/Theme.h"

#include <QListView>
#include <QPainter>
#include <algorithm>

namespace heddle::ui {

namespace {

constexpr int padding = 6;
constexpr QMargins textMargins(glyphPixels + 3 * padding, padding, padding + 2, padding + 1);
constexpr int maxTextLines = 5;

} // namespace

SuggestionDelegate::SuggestionDelegate(QListView* view)
    : QStyledItemDelegate(view)
    , m_view(view)
{
}

void SuggestionDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const
{
    const Theme& theme = Theme::current();
    const auto kind = Remark::Kind(index.data(SuggestionModel::KindRole).toInt());
    const bool isRefusal = kind == Remark::Kind::Refusal;
    const QRect row = option.rect;
    const QRect content = row.marginsRemoved(textMargins);
    QRect heading(content.topLeft(), QSize(content.width(), option.fontMetrics.height()));

    painter->save();
    if (option.state & QStyle::State_Selected) {
        painter->fillRect(row, theme.tint(theme.accent));
        painter->fillRect(QRect(row.topLeft(), QSize(3, row.height())), theme.accent);
    }
    painter->setPen(theme.rule);
    painter->drawLine(row.bottomLeft(), row.bottomRight());
    painter->drawPixmap(row.left() + 2 * padding - 1, heading.center().y() - glyphPixels / 2 + 1,
                        glyphOf(kind, m_view->devicePixelRatioF()));

    QFont titleFont = option.font;
    titleFont.setBold(!isRefusal);
    const QFontMetrics titleMetrics(titleFont);
    const QString title = index.data().toString();
    const int roomForPlace =
        std::max(heading.width() / 3, heading.width() - titleMetrics.horizontalAdvance(title) - 2 * padding);
    const QString place =
        option.fontMetrics.elidedText(index.data(SuggestionModel::PlaceRole).toString(), Qt::ElideLeft, roomForPlace);

    painter->setFont(option.font);
    painter->setPen(theme.dimInk);
    painter->drawText(heading, Qt::AlignRight, place);
    painter->setPen(isRefusal ? theme.dimInk : theme.ink);
    painter->drawText(content.adjusted(0, heading.height() + 1, 0, 0), Qt::TextWordWrap,
                      index.data(SuggestionModel::TextRole).toString());

    heading.setWidth(heading.width() - option.fontMetrics.horizontalAdvance(place) - padding);
    painter->setFont(titleFont);
    painter->drawText(heading, Qt::AlignLeft, titleMetrics.elidedText(title, Qt::ElideRight, heading.width()));
    painter->restore();
}

QSize SuggestionDelegate::sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const
{
    const QFontMetrics& metrics = option.fontMetrics;
    const QRect room = m_view->viewport()->rect().marginsRemoved(textMargins);
    const int textHeight =
        metrics.boundingRect(room, Qt::TextWordWrap, index.data(SuggestionModel::TextRole).toString()).height();
    return QSize(room.width(), metrics.height() + 1 + std::min(textHeight, maxTextLines * metrics.lineSpacing()))
        .grownBy(textMargins);
}

} // namespace heddle::ui
