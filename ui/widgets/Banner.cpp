#include "Banner.h"

#include "Theme.h"

#include <QAbstractTextDocumentLayout>
#include <QHBoxLayout>
#include <QPlainTextEdit>
#include <QToolButton>
#include <algorithm>

namespace heddle::ui {

Banner::Banner(QWidget* parent)
    : QFrame(parent)
    , m_text(new QPlainTextEdit(this))
{
    m_text->setReadOnly(true);
    m_text->setFrameShape(QFrame::NoFrame);
    // A plain text layout gives its height in lines.
    connect(m_text->document()->documentLayout(), &QAbstractTextDocumentLayout::documentSizeChanged, this,
            [this](const QSizeF& size) { fitLines(int(size.height())); });

    auto* dismiss = new QToolButton(this);
    dismiss->setText(tr("Dismiss"));
    dismiss->setAutoRaise(true);
    connect(dismiss, &QToolButton::clicked, this, &QWidget::hide);

    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(8, 4, 6, 4);
    layout->addWidget(m_text, 1);
    layout->addWidget(dismiss, 0, Qt::AlignTop);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    fitLines(1);
    hide();
}

void Banner::showError(const QString& message)
{
    present(message, Theme::current().error);
}

void Banner::showNotice(const QString& message)
{
    present(message, Theme::current().accent);
}

void Banner::withdraw(const QString& message)
{
    if (message.trimmed() == m_text->toPlainText())
        hide();
}

QString Banner::message() const
{
    return m_text->toPlainText();
}

void Banner::present(const QString& message, const QColor& colour)
{
    setStyleSheet(QString("heddle--ui--Banner { background: %1; border-left: 4px solid %2 }"
                          "QPlainTextEdit { background: %1 }")
                      .arg(Theme::current().tint(colour).name(), colour.name()));
    show();
    m_text->setPlainText(message.trimmed());
}

void Banner::fitLines(int lineCount)
{
    constexpr int maxLines = 6;
    const int marginsPixels = 2 * int(m_text->document()->documentMargin()) + 2;
    m_text->setFixedHeight(std::clamp(lineCount, 1, maxLines) * (m_text->fontMetrics().lineSpacing() + 1)
                           + marginsPixels);
}

} // namespace heddle::ui
