#pragma once

#include <QTimer>
#include <QWidget>

class QLabel;
class QStackedLayout;

namespace heddle::ui {

/// A dock's content. It redraws itself from the shared state, in an event of its own and only while it can be seen.
class Pane : public QWidget {
    Q_OBJECT

public:
    Pane();

    void invalidate();
    bool isShown() const { return m_isShown; }
    void setShown(bool isShown);
    /// Whether what can be seen of it is out of date.
    virtual bool isBusy() const { return m_refresh.isActive(); }
    /// The picture that it shows now, for export; null if there is none.
    QWidget* visibleFigure() const;

protected:
    virtual void refresh() = 0;
    virtual QWidget* figure() const { return nullptr; }

    /// The parent of the pane's widgets.
    QWidget* content() const { return m_content; }
    /// Shows `text` in place of the content; with none, the content.
    void setPlaceholder(const QString& text);

private:
    QStackedLayout* m_pages;
    QWidget* m_content;
    QLabel* m_placeholder;
    QTimer m_refresh;
    bool m_isShown = false;
    bool m_isOutOfDate = true;
};

} // namespace heddle::ui
