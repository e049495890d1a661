#include "Style.h"

#include "Theme.h"

#include <QApplication>
#include <QPainter>
#include <QStyleOption>

namespace heddle::ui {

namespace {

void outline(const QStyleOption& option, QPainter* painter, const QColor& colour, double radius)
{
    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    painter->setPen(option.state & QStyle::State_HasFocus ? Theme::current().accent : colour);
    painter->setBrush(Qt::NoBrush);
    painter->drawRoundedRect(QRectF(option.rect).adjusted(0.5, 0.5, -0.5, -0.5), radius, radius);
    painter->restore();
}

void outlineField(const QStyleOption& option, QPainter* painter)
{
    outline(option, painter, Theme::current().tint(Theme::current().dimInk, 0.5F), 2);
}

} // namespace

void Style::install()
{
    if (!qobject_cast<Style*>(QApplication::style()))
        QApplication::setStyle(new Style("fusion"));
}

void Style::drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                          const QWidget* widget) const
{
    QProxyStyle::drawPrimitive(element, option, painter, widget);
    if (element == PE_IndicatorCheckBox || element == PE_IndicatorRadioButton)
        outline(*option, painter, Theme::current().dimInk,
                element == PE_IndicatorCheckBox ? 1 : option->rect.height() / 2.0);
    else if (element == PE_FrameLineEdit)
        outlineField(*option, painter);
}

void Style::drawComplexControl(ComplexControl control, const QStyleOptionComplex* option, QPainter* painter,
                               const QWidget* widget) const
{
    QProxyStyle::drawComplexControl(control, option, painter, widget);
    if (control != CC_SpinBox)
        return;
    QStyleOption frame = *static_cast<const QStyleOption*>(option);
    frame.rect.adjust(0, 1, 0, -1);
    outlineField(frame, painter);
}

} // namespace heddle::ui
