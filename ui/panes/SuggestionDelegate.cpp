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
constexpr int maxTextLines = 8;
constexpr double noticeableGain = 1.05;

const Remark& remarkAt(const QModelIndex& index)
{
    return static_cast<const SuggestionModel*>(index.model())->remarks()[index.row()];
}

QString bodyOf(const Remark& remark)
{
    QStringList lines{remark.text};
    if (remark.kind == Remark::Kind::Rewrite && !remark.remedy.isEmpty())
        lines << "→ " + remark.remedy;
    else if (remark.kind == Remark::Kind::Advice)
        lines << remark.remedy;
    return lines.join('\n');
}

} // namespace

SuggestionDelegate::SuggestionDelegate(QListView* view)
    : QStyledItemDelegate(view)
    , m_view(view)
{
}

void SuggestionDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const
{
    const Theme& theme = Theme::current();
    const Remark& remark = remarkAt(index);
    const bool isQuiet = remark.kind >= Remark::Kind::Stays;
    const QColor ink = isQuiet || remark.isStale ? theme.dimInk : theme.ink;
    const QRect row = option.rect;
    const QRect content = row.marginsRemoved(textMargins);
    QRect heading(content.topLeft(), QSize(content.width(), option.fontMetrics.height()));

    painter->save();
    if (option.state & QStyle::State_Selected) {
        painter->fillRect(row, theme.tint(theme.accent, m_view->hasFocus() ? 0.22F : 0.13F));
        painter->fillRect(QRect(row.topLeft(), QSize(3, row.height())), theme.accent);
    }
    painter->setPen(theme.rule);
    painter->drawLine(row.bottomLeft(), row.bottomRight());
    painter->drawPixmap(row.left() + 2 * padding - 1, heading.center().y() - glyphPixels / 2 + 1,
                        glyphOf(remark.kind, m_view->devicePixelRatioF(), remark.isStale));
    painter->setFont(option.font);
    painter->setPen(ink);
    painter->drawText(content.adjusted(0, heading.height() + 1, 0, 0), Qt::TextWordWrap, bodyOf(remark));

    QFont bold = option.font;
    bold.setBold(!isQuiet);
    const auto writeFromRight = [&](const QString& text, const QFont& font, const QColor& colour) {
        painter->setFont(font);
        painter->setPen(colour);
        painter->drawText(heading, Qt::AlignRight, text);
        heading.setWidth(heading.width() - QFontMetrics(font).horizontalAdvance(text) - padding);
    };
    if (remark.gain >= noticeableGain)
        writeFromRight(QString("≈%1×").arg(remark.gain, 0, 'f', 1), bold, remark.isStale ? theme.dimInk : theme.gain);
    const QFontMetrics titleMetrics(bold);
    const int roomForPlace = std::max(option.fontMetrics.horizontalAdvance("…line 000"),
                                      heading.width() - titleMetrics.horizontalAdvance(remark.title) - 2 * padding);
    writeFromRight(option.fontMetrics.elidedText(remark.place, Qt::ElideLeft, roomForPlace), option.font, theme.dimInk);
    painter->setFont(bold);
    painter->setPen(ink);
    painter->drawText(heading, Qt::AlignLeft, titleMetrics.elidedText(remark.title, Qt::ElideRight, heading.width()));
    painter->restore();
}

QSize SuggestionDelegate::sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const
{
    const QFontMetrics& metrics = option.fontMetrics;
    const QRect room = m_view->viewport()->rect().marginsRemoved(textMargins);
    const int textHeight = metrics.boundingRect(room, Qt::TextWordWrap, bodyOf(remarkAt(index))).height();
    return QSize(room.width(), metrics.height() + 1 + std::min(textHeight, maxTextLines * metrics.lineSpacing()))
        .grownBy(textMargins);
}

} // namespace heddle::ui
