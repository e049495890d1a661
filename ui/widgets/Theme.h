#pragma once

#include <QColor>

namespace heddle::ui {

/// The colours that the editor, the list and the plot share. Each goes with a shape or a word.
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

    /// Light or dark, as the application's palette is.
    static const Theme& current();

    /// A wash of `colour` on the paper, on which the ink stays readable.
    QColor tint(const QColor& colour) const;
};

} // namespace heddle::ui
