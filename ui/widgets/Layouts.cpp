#include "Layouts.h"

#include <QComboBox>
#include <QPushButton>

namespace heddle::ui {

namespace {

QBoxLayout* newBox(QBoxLayout::Direction direction, std::initializer_list<LayoutItem> items)
{
    auto* box = new QBoxLayout(direction);
    for (const auto& [item, stretch] : items) {
        if (const auto* widget = std::get_if<QWidget*>(&item))
            box->addWidget(*widget, stretch);
        else if (const auto* layout = std::get_if<QLayout*>(&item))
            box->addLayout(*layout, stretch);
        else
            box->addStretch(stretch);
    }
    return box;
}

} // namespace

LayoutItem::LayoutItem(QWidget* widget, int share)
    : item(widget)
    , stretch(share)
{
}

LayoutItem::LayoutItem(QLayout* layout, int share)
    : item(layout)
    , stretch(share)
{
}

QBoxLayout* newRow(std::initializer_list<LayoutItem> items)
{
    QBoxLayout* row = newBox(QBoxLayout::LeftToRight, items);
    row->setSpacing(8);
    return row;
}

QBoxLayout* newColumn(std::initializer_list<LayoutItem> items)
{
    return newBox(QBoxLayout::TopToBottom, items);
}

QWidget* filled(QWidget* widget, QBoxLayout* layout, int margin, int spacing)
{
    layout->setContentsMargins(margin, margin, margin, margin);
    layout->setSpacing(spacing);
    widget->setLayout(layout);
    return widget;
}

QPushButton* newButton(const QString& objectName, const QString& text)
{
    auto* button = new QPushButton(text);
    button->setObjectName(objectName);
    return button;
}

QComboBox* newChooser(const QString& objectName, const QString& accessibleName, int characters)
{
    auto* chooser = new QComboBox;
    chooser->setObjectName(objectName);
    chooser->setAccessibleName(accessibleName);
    chooser->setToolTip(accessibleName);
    chooser->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    chooser->setMinimumContentsLength(characters);
    return chooser;
}

void setEntries(QComboBox* chooser, const QStringList& entries, int current)
{
    QStringList present;
    for (int index = 0; index < chooser->count(); ++index)
        present << chooser->itemText(index);
    if (present != entries) {
        chooser->clear();
        chooser->addItems(entries);
    }
    chooser->setCurrentIndex(current);
}

} // namespace heddle::ui
