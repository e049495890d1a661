#pragma once

#include <QBoxLayout>
#include <variant>

class QComboBox;
class QPushButton;

namespace heddle::ui {

/// A widget, a layout, or with neither, empty space that stretches.
struct LayoutItem {
    LayoutItem() = default;
    LayoutItem(QWidget* widget, int share = 0);
    LayoutItem(QLayout* layout, int share = 0);

    std::variant<std::monostate, QWidget*, QLayout*> item;
    int stretch = 1;
};

QBoxLayout* newRow(std::initializer_list<LayoutItem> items);
QBoxLayout* newColumn(std::initializer_list<LayoutItem> items);
/// Gives `layout` to `widget`, with this margin all round.
QWidget* filled(QWidget* widget, QBoxLayout* layout, int margin, int spacing = 4);

QPushButton* newButton(const QString& objectName, const QString& text);
/// A combo box as wide as `characters`, however long its entries are.
QComboBox* newChooser(const QString& objectName, const QString& accessibleName, int characters);
/// Leaves the entries alone if they are the same, so that an open list stays open.
void setEntries(QComboBox* chooser, const QStringList& entries, int current);

} // namespace heddle::ui
