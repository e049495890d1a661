#pragma once

#include <QString>

class QWidget;

namespace heddle::ui {

/// Shows a page of docs/, such as `window.md`, in the window's one help viewer.
void showManual(QWidget* window, const QString& page);

} // namespace heddle::ui
