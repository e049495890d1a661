#pragma once

#include <QColor>
#include <QFont>
#include <functional>

class QObject;

namespace heddle::ui {

/// The colours that all panes share. Each goes with a shape or a word, and none stands against another as red against
/// green.
struct Theme {
    QColor paper;
    QColor ink;
    QColor dimInk;
    QColor shade; ///< margins and the current line
    QColor rule; ///< grid lines and separators
    QColor accent;
    QColor gain;
    QColor warning;
    QColor error;
    QColor keyword;
    QColor cudaWord;
    QColor literal;
    QColor directive;

    enum class Mode : uint8_t { System, Light, Dark };

    /// Of a picture whose analysis is out of date.
    static constexpr float staleOpacity = 0.45F;

    static const Theme& light();
    static const Theme& dark();
    /// Light or dark, as the application's palette is.
    static const Theme& current();
    static QFont codeFont();

    static void setMode(Mode mode);
    /// Of all type, where 1 is the desktop's size.
    static void setScale(double scale);
    static double scale();
    /// Calls `restyle` now, and after each change of mode or scale while `context` lives.
    static void follow(QObject* context, const std::function<void()>& restyle);

    /// A wash of `colour` on the paper, on which the ink stays readable.
    QColor tint(const QColor& colour, float strength = 0.13F) const;
};

} // namespace heddle::ui
