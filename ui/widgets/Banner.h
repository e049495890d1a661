#pragma once

#include <QFrame>

class QPlainTextEdit;

namespace heddle::ui {

/// A message above the editor that interrupts nothing. A long one, such as a compiler's output, scrolls.
class Banner : public QFrame {
    Q_OBJECT

public:
    explicit Banner(QWidget* parent = nullptr);

    void showError(const QString& message);
    void showNotice(const QString& message);
    /// Hides the banner, unless it has gone on to another message.
    void withdraw(const QString& message);
    QString message() const;

private:
    void present(const QString& message, const QColor& colour);
    void fitLines(int lineCount);

    QPlainTextEdit* m_text;
};

} // namespace heddle::ui
