#include "Theme.h"

#include <QApplication>
#include <QFontDatabase>
#include <QPalette>
#include <QPointer>
#include <QToolTip>
#include <algorithm>
#include <cmath>

namespace heddle::ui {

namespace {

struct Appearance {
    QPalette desktopPalette = QApplication::palette();
    QFont desktopFont = QApplication::font();
    double scale = 1;
    std::vector<std::pair<QPointer<QObject>, std::function<void()>>> followers;

    void announce()
    {
        std::erase_if(followers, [](const auto& follower) { return follower.first.isNull(); });
        for (const auto& [context, restyle] : std::vector(followers))
            restyle();
    }
};

Appearance& appearance()
{
    static Appearance one;
    return one;
}

bool isDark(const QPalette& palette)
{
    return palette.base().color().lightness() < 128;
}

QPalette paletteOf(const Theme& theme)
{
    QPalette palette(theme.tint(theme.dimInk, 0.1F), theme.shade);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, theme.ink);
        palette.setColor(QPalette::Disabled, role, theme.tint(theme.dimInk, 0.7F));
    }
    palette.setColor(QPalette::Base, theme.paper);
    palette.setColor(QPalette::ToolTipBase, theme.paper);
    palette.setColor(QPalette::AlternateBase, theme.shade);
    palette.setColor(QPalette::PlaceholderText, theme.dimInk);
    palette.setColor(QPalette::Highlight, theme.accent);
    palette.setColor(QPalette::HighlightedText, theme.paper);
    palette.setColor(QPalette::Link, theme.accent);
    palette.setColor(QPalette::Mid, theme.rule);
    return palette;
}

} // namespace

const Theme& Theme::light()
{
    static const Theme theme{.paper = 0xffffff,
                             .ink = 0x1f2430,
                             .dimInk = 0x69707d,
                             .shade = 0xf4f5f7,
                             .rule = 0xe0e3e8,
                             .accent = 0x0a66b5,
                             .gain = 0x00805e,
                             .warning = 0xb86e00,
                             .error = 0xc5321c,
                             .keyword = 0x1c4fa1,
                             .cudaWord = 0x8b3aa3,
                             .literal = 0x0b7561,
                             .directive = 0x8a5a14};
    return theme;
}

const Theme& Theme::dark()
{
    static const Theme theme{.paper = 0x1e2128,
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
    return theme;
}

const Theme& Theme::current()
{
    return isDark(QApplication::palette()) ? dark() : light();
}

QFont Theme::codeFont()
{
    static const QFont fixed = [] {
        QFont font = QFontDatabase::systemFont(QFontDatabase::FixedFont);
        // A system with no font aliases knows nothing by the name "monospace".
        if (!QFontInfo(font).fixedPitch())
            font.setFamilies({"DejaVu Sans Mono"});
        return font;
    }();
    QFont font = fixed;
    font.setPointSize(qRound(std::max(fixed.pointSize(), 10) * appearance().scale));
    return font;
}

void Theme::setMode(Mode mode)
{
    const bool isDesktopDark = isDark(appearance().desktopPalette);
    const QPalette palette =
        paletteOf(mode == Mode::Dark || (mode == Mode::System && isDesktopDark) ? dark() : light());
    QApplication::setPalette(palette);
    QToolTip::setPalette(palette);
    appearance().announce();
}

void Theme::setScale(double scale)
{
    if (std::exchange(appearance().scale, scale) == scale)
        return;
    QFont font = appearance().desktopFont;
    font.setPointSizeF(QFontInfo(font).pointSizeF() * scale);
    QApplication::setFont(scale == 1 ? appearance().desktopFont : font);
    appearance().announce();
}

double Theme::scale()
{
    return appearance().scale;
}

void Theme::follow(QObject* context, const std::function<void()>& restyle)
{
    appearance().followers.emplace_back(context, restyle);
    restyle();
}

QColor Theme::tint(const QColor& colour, float strength) const
{
    return QColor::fromRgbF(std::lerp(paper.redF(), colour.redF(), strength),
                            std::lerp(paper.greenF(), colour.greenF(), strength),
                            std::lerp(paper.blueF(), colour.blueF(), strength));
}

} // namespace heddle::ui
