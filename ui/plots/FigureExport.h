#pragma once

#include <QByteArray>

class QWidget;

namespace heddle::ui {

enum class FigureFormat : uint8_t { Png, Svg, Pdf };

/// A file's bytes, of a picture at its present size. `figure` is a picture, or a widget that only holds some.
QByteArray exportFigure(QWidget* figure, FigureFormat format);

} // namespace heddle::ui
