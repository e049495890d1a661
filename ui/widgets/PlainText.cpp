#include "PlainText.h"

#include "Theme.h"

namespace heddle::ui {

QLabel* newPlainLabel(const QString& objectName, QWidget* parent)
{
    auto* label = new QLabel(parent);
    label->setObjectName(objectName);
    label->setTextFormat(Qt::PlainText);
    label->setWordWrap(true);
    label->setMinimumWidth(1);
    return label;
}

QLabel* newDimLabel(const QString& objectName, QWidget* parent)
{
    QLabel* label = newPlainLabel(objectName, parent);
    QPalette palette = label->palette();
    palette.setColor(QPalette::WindowText, Theme::current().dimInk);
    label->setPalette(palette);
    label->setForegroundRole(QPalette::WindowText);
    return label;
}

QString plainToolTip(const QString& text)
{
    return text.isEmpty() ? QString() : "<p style='white-space:pre-wrap'>" + text.toHtmlEscaped() + "</p>";
}

QMessageBox::StandardButton askPlainly(QWidget* parent, const QString& question, QMessageBox::StandardButtons answers)
{
    QMessageBox box(QMessageBox::Warning, "Heddle", question, answers | QMessageBox::Cancel, parent);
    box.setTextFormat(Qt::PlainText);
    box.setDefaultButton(QMessageBox::Cancel);
    return QMessageBox::StandardButton(box.exec());
}

} // namespace heddle::ui
