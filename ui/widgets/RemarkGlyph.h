#pragma once

#include "ui/models/Remark.h"

#include <QPixmap>

namespace heddle::ui {

constexpr int glyphPixels = 14;

QColor colourOf(Remark::Kind kind);
/// Each kind has a shape of its own, the same in the margin and in the list.
QPixmap glyphOf(Remark::Kind kind, qreal devicePixelRatio, bool isDimmed = false);

} // namespace heddle::ui
