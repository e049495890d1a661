#pragma once

#include <QLabel>
#include <QMessageBox>

// Qt takes text that looks like HTML for HTML, and names such as `scale<b>` do. These never let it.
namespace heddle::ui {

/// A label that wraps, and never widens the window.
QLabel* newPlainLabel(const QString& objectName, QWidget* parent);
QLabel* newDimLabel(const QString& objectName, QWidget* parent);
QLabel* newHeading(const QString& text, double scale, QWidget* parent);

/// What to give a tab, a button or a menu so that it shows exactly `text`.
QString plainCaption(QString text);
/// What to give a tooltip so that it shows exactly `text`.
QString plainToolTip(const QString& text);

/// A modal question that can also be cancelled, which is the default.
QMessageBox::StandardButton askPlainly(QWidget* parent, const QString& question, QMessageBox::StandardButtons answers);

} // namespace heddle::ui
