#pragma once

#include "ui/MainWindow.h"
#include "ui/editor/SourceEditor.h"
#include "ui/models/SuggestionModel.h"
#include "ui/window/Docks.h"

#include <QMessageBox>
#include <QTemporaryDir>

namespace heddle::test {

/// A window on the screen, with a folder for its files and settings, and the gestures of a user.
class WindowDriver {
public:
    explicit WindowDriver(const ui::GpuCalls& gpuCalls = {}, const Project& given = {},
                          const QString& stateFolder = {});

    template <class Widget>
    Widget* find(const QString& name = {}) const
    {
        auto* widget = window.findChild<Widget*>(name);
        if (!widget)
            qFatal("the window has no %s named '%s'", Widget::staticMetaObject.className(), qPrintable(name));
        return widget;
    }
    /// Of the current tab.
    ui::SourceEditor* editor() const;
    /// In its viewport.
    QPoint pointOf(int position) const;
    int tabCount() const;
    const QList<ui::Remark>& remarks() const { return find<ui::SuggestionModel>()->remarks(); }
    /// The first of that kind, or with that title; -1 if there is none.
    int rowOf(ui::Remark::Kind kind) const;
    int rowOf(const QString& title) const;
    QString labelText(const QString& name) const;
    /// Empty while the banner is hidden.
    QString bannerText() const;
    bool isEnabled(const QString& buttonName) const;
    int dotCount() const;

    /// Returns the file's path.
    QString writeFile(const std::string& bytes, const QString& name = "program.cu") const;
    [[nodiscard]] bool openAndWait(const QString& path) const;
    [[nodiscard]] bool waitUntilIdle(int timeoutMs = 60'000) const;
    /// Closes every tab, and gives up its edits.
    void closeAll();

    void click(const QString& buttonName) const;
    void clickRow(int row) const;
    void typeAtStart(const QString& text) const;
    /// Replaces a field's text by typing.
    static void typeInto(QWidget* field, const QString& text);
    /// Presses the keys on the widget that has the focus.
    void press(QKeyCombination keys);
    /// By its shortcut, and waits until it is drawn.
    void showPane(ui::Docks::Id pane);
    /// Clicks through the menus, whose entries are named by how they begin.
    void chooseFromMenu(const QStringList& entries) const;

    /// Runs `action`, and calls `handle` on each modal dialog that it raises.
    static void handling(const std::function<void(QWidget*)>& handle, const std::function<void()>& action);
    /// Runs `action`, and answers the question that it raises. Returns the question, or nothing if none came.
    static QString answering(QMessageBox::StandardButton answer, const std::function<void()>& action);
    /// Runs `action`, and types a file of the folder into the file dialog that it raises. Returns the file's path.
    QString naming(const QString& name, const std::function<void()>& action) const;
    /// The tooltip at a point, as the user reads it.
    static QString toolTipAt(QWidget* widget, const QPoint& point);

    QTemporaryDir folder;
    ui::MainWindow window;
};

} // namespace heddle::test
