#pragma once

#include "Workbench.h"

#include <QWidget>

class QStackedWidget;
class QTabWidget;

namespace heddle::ui {

class Banner;
class DiffView;
class Document;
class FindBar;
class StartPage;

/// The middle of the window: the banner, over the start page, the documents' tabs or a diff.
class EditorArea : public QWidget {
    Q_OBJECT

public:
    explicit EditorArea(const Workbench& bench);

    Banner* banner() const { return m_banner; }
    StartPage* startPage() const { return m_startPage; }
    FindBar* findBar() const { return m_findBar; }

    QList<Document*> documents() const;
    /// Null while none is open.
    Document* current() const;
    void setCurrent(Document* document);
    void add(Document* document);
    /// Destroys it, unasked.
    void remove(Document* document);
    void switchTab(int step);

    void showSource();
    void showStartPage();
    void leaveStartPage();
    /// Of the selected suggestion, as soon as that is made.
    void showPreview();
    /// One variant of the results' site, against the original.
    void showVariant(const std::string& plan);
    /// The editor's text against the original.
    void showEdits();

signals:
    void currentChanged(heddle::ui::Document* document);
    void closeRequested(heddle::ui::Document* document);
    void titleChanged();
    void startPageShown(bool isShown);

private:
    Document* documentAt(int tab) const;
    void nameTab(Document* document);
    void showPage(QWidget* page);
    void fillPreview();

    const Workbench& m_bench;
    Banner* m_banner;
    QStackedWidget* m_pages;
    StartPage* m_startPage;
    QTabWidget* m_tabs;
    FindBar* m_findBar;
    QWidget* m_sourcePage;
    DiffView* m_diff;
    bool m_showsPreview = false;
};

} // namespace heddle::ui
