#include "Style.h"

#include "Theme.h"

#include <QApplication>
#include <QPainter>
#include <QStyleOption>

namespace heddle::ui {

void Style::install()
{
    if (!qobject_cast<Style*>(QApplication::style()))
        QApplication::setStyle(new Style("fusion"));
}

void Style::drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                          const QWidget* widget) const
{
    QProxyStyle::drawPrimitive(element, option, painter, widget);
    if (element != PE_IndicatorCheckBox && element != PE_IndicatorRadioButton)
        return;
    const QRectF box = QRectF(option->rect).adjusted(0.5, 0.5, -0.5, -0.5);
    const double radius = element == PE_IndicatorRadioButton ? box.height() / 2 : 1;
    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    painter->setPen(option->state & State_HasFocus ? Theme::current().accent : Theme::current().dimInk);
    painter->setBrush(Qt::NoBrush);
    painter->drawRoundedRect(box, radius, radius);
    painter->restore();
}

} // namespace heddle::ui
