#pragma once

#include "Theme.h"

#include <QFrame>

class QPlainTextEdit;
class QPushButton;

namespace heddle::ui {

/// A message above the editor that interrupts nothing. A long one, such as a compiler's output, scrolls.
class Banner : public QFrame {
    Q_OBJECT

public:
    explicit Banner(QWidget* parent = nullptr);

    void showError(const QString& message);
    void showNotice(const QString& message);
    /// Adds a button to the message that is shown. It hides the banner, and acts only while `context` lives.
    void offer(const QString& label, QObject* context, const std::function<void()>& action);
    /// Hides the banner, unless it has gone on to another message.
    void withdraw(const QString& message);
    QString message() const;

private:
    void present(const QString& message, QColor Theme::* colour);
    void restyle();
    void fitLines();

    QPlainTextEdit* m_text;
    QPushButton* m_action;
    QMetaObject::Connection m_offer;
    QColor Theme::* m_colour = &Theme::accent;
};

} // namespace heddle::ui
