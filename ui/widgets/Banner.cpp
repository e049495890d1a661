#include "Banner.h"

#include <QAbstractTextDocumentLayout>
#include <QApplication>
#include <QHBoxLayout>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QToolButton>
#include <algorithm>

namespace heddle::ui {

Banner::Banner(QWidget* parent)
    : QFrame(parent)
    , m_text(new QPlainTextEdit(this))
    , m_action(new QPushButton(this))
{
    m_action->setObjectName("bannerAction");
    m_text->setReadOnly(true);
    m_text->setFrameShape(QFrame::NoFrame);
    // The size changes while the banner is being laid out, when a new height would be lost.
    connect(m_text->document()->documentLayout(), &QAbstractTextDocumentLayout::documentSizeChanged, this,
            &Banner::fitLines, Qt::QueuedConnection);

    auto* dismiss = new QToolButton(this);
    dismiss->setText(tr("Dismiss"));
    dismiss->setAutoRaise(true);
    connect(dismiss, &QToolButton::clicked, this, &QWidget::hide);

    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(8, 4, 6, 4);
    layout->addWidget(m_text, 1);
    layout->addWidget(m_action, 0, Qt::AlignTop);
    layout->addWidget(dismiss, 0, Qt::AlignTop);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    Theme::follow(this, [this] { restyle(); });
    hide();
}

void Banner::showError(const QString& message)
{
    present(message, &Theme::error);
}

void Banner::showNotice(const QString& message)
{
    present(message, &Theme::accent);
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

void Banner::offer(const QString& label, QObject* context, const std::function<void()>& action)
{
    m_action->setText(label);
    m_action->show();
    m_offer = connect(m_action, &QPushButton::clicked, context, [this, action] {
        hide();
        action();
    });
}

void Banner::present(const QString& message, QColor Theme::* colour)
{
    disconnect(m_offer);
    m_action->hide();
    m_colour = colour;
    restyle();
    show();
    m_text->setPlainText(message.trimmed());
}

void Banner::restyle()
{
    const Theme& theme = Theme::current();
    QPalette palette = QApplication::palette();
    palette.setColor(QPalette::Window, theme.tint(theme.*m_colour, 0.2F));
    palette.setColor(QPalette::Base, palette.window().color());
    setPalette(palette);
    setAutoFillBackground(true);
    m_text->setFont(QApplication::font());
    fitLines();
}

void Banner::fitLines()
{
    constexpr int maxLines = 6;
    const int lineCount = m_text->document()->lineCount();
    const int marginsPixels = 2 * int(m_text->document()->documentMargin()) + 2;
    m_text->setFixedHeight(std::clamp(lineCount, 1, maxLines) * (m_text->fontMetrics().lineSpacing() + 1)
                           + marginsPixels);
}

} // namespace heddle::ui
