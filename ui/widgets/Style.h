#pragma once

#include <QProxyStyle>

namespace heddle::ui {

/// Fusion, which alone takes all its colours from the palette, with boxes that can be seen in the dark theme.
class Style : public QProxyStyle {
    Q_OBJECT

public:
    /// Makes it the application's, unless it is already.
    static void install();

    void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                       const QWidget* widget) const override;
    void drawComplexControl(ComplexControl control, const QStyleOptionComplex* option, QPainter* painter,
                            const QWidget* widget) const override;

private:
    using QProxyStyle::QProxyStyle;
};

} // namespace heddle::ui
