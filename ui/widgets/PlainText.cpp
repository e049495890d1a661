#include "PlainText.h"

#include "Theme.h"

#include <QApplication>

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
    label->setForegroundRole(QPalette::PlaceholderText);
    return label;
}

QLabel* newHeading(const QString& text, double scale, QWidget* parent)
{
    QLabel* label = newPlainLabel({}, parent);
    label->setText(text);
    Theme::follow(label, [label, scale] {
        QFont font = QApplication::font();
        font.setPointSizeF(font.pointSizeF() * scale);
        font.setBold(true);
        label->setFont(font);
    });
    return label;
}

QString plainCaption(QString text)
{
    return text.replace('&', "&&");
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
