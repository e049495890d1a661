#include "Theme.h"

#include <QGuiApplication>
#include <QPalette>
#include <cmath>

namespace heddle::ui {

const Theme& Theme::current()
{
    static const Theme light{.paper = 0xffffff,
                             .ink = 0x1f2430,
                             .dimInk = 0x69707d,
                             .shade = 0xf4f5f7,
                             .rule = 0xe0e3e8,
                             .accent = 0x0a66b5,
                             .gain = 0x00805e,
                             .warning = 0xc97a00,
                             .error = 0xc5321c,
                             .keyword = 0x1c4fa1,
                             .cudaWord = 0x8b3aa3,
                             .literal = 0x0b7561,
                             .directive = 0x8a5a14};
    static const Theme dark{.paper = 0x1e2128,
                            .ink = 0xdfe2e8,
                            .dimInk = 0x959cab,
                            .shade = 0x282c35,
                            .rule = 0x3a404c,
                            .accent = 0x56b4e9,
                            .gain = 0x3cc79d,
                            .warning = 0xe6a532,
                            .error = 0xf2765f,
                            .keyword = 0x82aef5,
                            .cudaWord = 0xd29ae6,
                            .literal = 0x72cdb5,
                            .directive = 0xd9b574};
    return QGuiApplication::palette().base().color().lightness() < 128 ? dark : light;
}

QColor Theme::tint(const QColor& colour) const
{
    constexpr float strength = 0.13F;
    return QColor::fromRgbF(std::lerp(paper.redF(), colour.redF(), strength),
                            std::lerp(paper.greenF(), colour.greenF(), strength),
                            std::lerp(paper.blueF(), colour.blueF(), strength));
}

} // namespace heddle::ui
