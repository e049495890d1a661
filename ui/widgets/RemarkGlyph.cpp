#include "RemarkGlyph.h"

#include "Theme.h"

#include <QPainter>

namespace heddle::ui {

QColor colourOf(Remark::Kind kind)
{
    const Theme& theme = Theme::current();
    switch (kind) {
    case Remark::Kind::AllRewrites:
    case Remark::Kind::Rewrite:
    case Remark::Kind::Advice:
        return theme.gain;
    case Remark::Kind::CompileError:
    case Remark::Kind::Error:
        return theme.error;
    case Remark::Kind::Warning:
        return theme.warning;
    case Remark::Kind::Note:
        return theme.accent;
    case Remark::Kind::Stays:
    case Remark::Kind::Refusal:
        break;
    }
    return theme.dimInk;
}

QPixmap glyphOf(Remark::Kind kind, qreal devicePixelRatio, bool isDimmed)
{
    QPixmap glyph(QSize(glyphPixels, glyphPixels) * devicePixelRatio);
    glyph.setDevicePixelRatio(devicePixelRatio);
    glyph.fill(Qt::transparent);

    QPainter painter(&glyph);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    const QColor fill = isDimmed ? Theme::current().dimInk : colourOf(kind);
    painter.setBrush(fill);
    const auto stroke = [&](const QColor& colour, const QList<QLineF>& lines) {
        painter.setPen(QPen(colour, 1.7, Qt::SolidLine, Qt::RoundCap));
        painter.drawLines(lines);
    };
    const QColor paper = Theme::current().paper;

    switch (kind) {
    case Remark::Kind::AllRewrites:
        painter.drawPolygon(QPolygonF({{0, 2}, {7, 7}, {0, 12}}));
        painter.drawPolygon(QPolygonF({{7, 2}, {14, 7}, {7, 12}}));
        break;
    case Remark::Kind::Rewrite:
        painter.drawPolygon(QPolygonF({{3, 2}, {12, 7}, {3, 12}}));
        break;
    case Remark::Kind::Advice:
        stroke(fill, {{3.5, 2.5, 11.5, 7}, {11.5, 7, 3.5, 11.5}, {3.5, 11.5, 3.5, 2.5}});
        break;
    case Remark::Kind::Stays:
        stroke(fill, {{2.5, 7.5, 5.5, 10.5}, {5.5, 10.5, 11.5, 3.5}});
        break;
    case Remark::Kind::CompileError:
    case Remark::Kind::Error:
        painter.drawRoundedRect(QRectF(1, 1, 12, 12), 2, 2);
        stroke(paper, {{4.5, 4.5, 9.5, 9.5}, {9.5, 4.5, 4.5, 9.5}});
        break;
    case Remark::Kind::Warning:
        painter.drawPolygon(QPolygonF({{7, 0}, {14, 13}, {0, 13}}));
        stroke(paper, {{7, 5, 7, 8}, {7, 10.8, 7, 11}});
        break;
    case Remark::Kind::Note:
        painter.drawEllipse(QRectF(1, 1, 12, 12));
        stroke(paper, {{7, 4, 7, 4.2}, {7, 7, 7, 10}});
        break;
    case Remark::Kind::Refusal:
        stroke(fill, {{3.5, 10.5, 10.5, 3.5}});
        painter.setBrush(Qt::NoBrush);
        painter.drawEllipse(QRectF(2, 2, 10, 10));
        break;
    }
    return glyph;
}

} // namespace heddle::ui
