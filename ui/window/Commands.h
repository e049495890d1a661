#pragma once

#include "Workbench.h"

#include <QKeySequence>
#include <QObject>
#include <functional>

class QAction;
class QMenu;

namespace heddle::ui {

class Document;

/// The menus. An action that cannot be used is disabled, and its tooltip says why.
class Commands : public QObject {
    Q_OBJECT

public:
    explicit Commands(const Workbench& bench);

    QAction* action(const QString& objectName) const;
    /// Shows the run set-up, and returns whether the user accepted it.
    bool editSetup(Document* edited, bool startsRun) const;

private:
    /// Gives the reason why an action cannot be used now, or nothing.
    using Obstacle = std::function<QString()>;

    QAction* add(QMenu* menu, const QString& objectName, const QString& text, const QKeySequence& keys,
                 const std::function<void()>& run, const Obstacle& obstacle = {});
    /// A remembered choice among `labels`, which `apply` gets now and on each change.
    void addChoice(QMenu* menu, const QString& key, const QStringList& labels, const std::function<void(int)>& apply);
    /// A menu that `fill` makes afresh each time that it opens.
    static void addChanging(QMenu* parent, const QString& title, const std::function<void(QMenu*)>& fill);
    void addFileMenu(QMenu* menu);
    void addExportMenu(QMenu* menu);
    void addEditMenu(QMenu* menu);
    void addViewMenu(QMenu* menu);
    void addRunMenu(QMenu* menu);
    void addClassroomMenu(QMenu* menu);
    void addHelpMenu(QMenu* menu);
    void goToLine();
    void previewOwnPlan() const;
    void refresh();
    Document* document() const;

    const Workbench& m_bench;
    const Obstacle m_needsDocument;
    std::vector<std::pair<QAction*, Obstacle>> m_obstacles;
};

} // namespace heddle::ui
