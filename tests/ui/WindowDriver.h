#pragma once

#include "ui/MainWindow.h"
#include "ui/editor/SourceEditor.h"
#include "ui/models/SuggestionModel.h"

#include <QMessageBox>
#include <QTemporaryDir>

namespace heddle::test {

/// A window on the screen, with a folder for its files and the gestures of a user.
class WindowDriver {
public:
    explicit WindowDriver(const ui::GpuCalls& gpuCalls = {}, const Project& settings = {});

    template <class Widget>
    Widget* find(const QString& name = {}) const
    {
        auto* widget = window.findChild<Widget*>(name);
        if (!widget)
            qFatal("the window has no %s named '%s'", Widget::staticMetaObject.className(), qPrintable(name));
        return widget;
    }
    ui::SourceEditor* editor() const { return find<ui::SourceEditor>(); }
    const QList<ui::Remark>& remarks() const { return find<ui::SuggestionModel>()->remarks(); }
    /// The first of that kind, or -1.
    int rowOf(ui::Remark::Kind kind) const;
    QString labelText(const QString& name) const;
    /// Empty while the banner is hidden.
    QString bannerText() const;
    bool isEnabled(const QString& buttonName) const;
    int dotCount() const;

    /// Returns the file's path.
    QString writeFile(const std::string& bytes, const QString& name = "program.cu") const;
    [[nodiscard]] bool openAndWait(const QString& path);
    [[nodiscard]] bool waitUntilIdle(int timeoutMs = 60'000) const;

    void click(const QString& buttonName) const;
    void clickRow(int row) const;
    void typeAtStart(const QString& text) const;
    /// Triggers the menu entry that has this shortcut.
    void trigger(const QKeySequence& shortcut) const;
    /// Runs `action`, and answers the question that it raises. Returns the question, or nothing if none came.
    static QString answering(QMessageBox::StandardButton answer, const std::function<void()>& action);
    /// The tooltip at a point, as the user reads it.
    static QString toolTipAt(QWidget* widget, const QPoint& point);

    QTemporaryDir folder;
    ui::MainWindow window;
};

} // namespace heddle::test
