#include "Pane.h"

#include "PlainText.h"
#include "Theme.h"

#include <QStackedLayout>

namespace heddle::ui {

Pane::Pane()
    : m_pages(new QStackedLayout(this))
    , m_content(new QWidget)
    , m_placeholder(newDimLabel("placeholder", nullptr))
{
    setBackgroundRole(QPalette::Base);
    setAutoFillBackground(true);
    m_placeholder->setAlignment(Qt::AlignCenter);
    m_placeholder->setMargin(16);
    m_pages->addWidget(m_content);
    m_pages->addWidget(m_placeholder);

    m_refresh.setSingleShot(true);
    m_refresh.callOnTimeout(this, [this] {
        m_isOutOfDate = false;
        refresh();
    });
    Theme::follow(this, [this] { invalidate(); });
}

void Pane::invalidate()
{
    m_isOutOfDate = true;
    if (m_isShown)
        m_refresh.start(0);
}

void Pane::setShown(bool isShown)
{
    m_isShown = isShown;
    if (m_isOutOfDate)
        invalidate();
}

QWidget* Pane::visibleFigure() const
{
    return m_isShown && figure() && figure()->isVisible() ? figure() : nullptr;
}

void Pane::setPlaceholder(const QString& text)
{
    m_placeholder->setText(text);
    m_pages->setCurrentWidget(text.isEmpty() ? m_content : m_placeholder);
}

} // namespace heddle::ui
