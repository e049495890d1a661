#include "EditorArea.h"

#include "core/report/AnalysisWords.h"
#include "core/report/Ranking.h"
#include "ui/editor/DiffView.h"
#include "ui/editor/FindBar.h"
#include "ui/editor/SourceEditor.h"
#include "ui/panes/StartPage.h"
#include "ui/state/Inspection.h"
#include "ui/state/Measurements.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/Layouts.h"
#include "ui/widgets/PlainText.h"

#include <QStackedWidget>
#include <QTabBar>
#include <QTabWidget>
#include <QToolButton>

namespace heddle::ui {

EditorArea::EditorArea(const Workbench& bench)
    : m_bench(bench)
    , m_banner(new Banner)
    , m_pages(new QStackedWidget)
    , m_startPage(new StartPage(bench.preferences, bench.measurements->runner()))
    , m_tabs(new QTabWidget)
    , m_findBar(new FindBar)
    , m_sourcePage(filled(new QWidget, newColumn({{m_tabs, 1}, m_findBar}), 0, 0))
    , m_diff(new DiffView)
{
    m_tabs->setObjectName("documents");
    m_tabs->setDocumentMode(true);

    m_tabs->setMovable(true);
    for (QWidget* page : std::initializer_list<QWidget*>{m_startPage, m_sourcePage, m_diff})
        m_pages->addWidget(page);
    filled(this, newColumn({m_banner, {m_pages, 1}}), 0, 0);

    connect(m_tabs, &QTabWidget::currentChanged, this, [this] {
        m_findBar->setEditor(current() ? current()->editor() : nullptr);
        emit currentChanged(current());
        emit titleChanged();
        showSource();
    });
    connect(m_diff, &DiffView::closeRequested, this, &EditorArea::showSource);
    connect(m_diff, &DiffView::applyRequested, this, [this] {
        // The edit drops the preview.
        const std::string text = m_bench.inspection->preview()->text;
        current()->editor()->replaceSource(text);
    });
    connect(bench.inspection, &Inspection::previewChanged, this, &EditorArea::fillPreview);
    connect(bench.inspection, &Inspection::selectionChanged, this, [this] {
        const std::optional<Remark> remark = m_bench.inspection->selected();
        if (m_showsPreview && !(remark && remark->canBeApplied()))
            showPage(m_sourcePage);
        fillPreview();
    });
}

QList<Document*> EditorArea::documents() const
{
    QList<Document*> all;
    for (int tab = 0; tab < m_tabs->count(); ++tab)
        all << documentAt(tab);
    return all;
}

Document* EditorArea::current() const
{
    return documentAt(m_tabs->currentIndex());
}

Document* EditorArea::documentAt(int tab) const
{
    return tab < 0 ? nullptr : m_tabs->widget(tab)->findChild<Document*>({}, Qt::FindDirectChildrenOnly);
}

void EditorArea::setCurrent(Document* document)
{
    m_tabs->setCurrentWidget(document->editor());
    showSource();
}

void EditorArea::add(Document* document)
{
    auto* close = new QToolButton;
    close->setText("×");
    close->setAccessibleName(tr("Close"));
    close->setAutoRaise(true);
    close->setFocusPolicy(Qt::NoFocus);
    close->setFixedSize(20, 20);
    // The button goes with its tab, so it must be done with the click first.
    connect(
        close, &QToolButton::clicked, document, [this, document] { emit closeRequested(document); },
        Qt::QueuedConnection);
    m_tabs->tabBar()->setTabButton(m_tabs->addTab(document->editor(), {}), QTabBar::RightSide, close);
    nameTab(document);
    connect(document, &Document::written, this, [this, document] { nameTab(document); });
    connect(document, &Document::edited, this, [this, document] {
        nameTab(document);
        if (document == current() && m_pages->currentWidget() == m_diff)
            showSource();
    });
    setCurrent(document);
}

void EditorArea::remove(Document* document)
{
    m_tabs->removeTab(m_tabs->indexOf(document->editor()));
    delete document->editor();
}

void EditorArea::switchTab(int step)
{
    m_tabs->setCurrentIndex((m_tabs->currentIndex() + step + m_tabs->count()) % m_tabs->count());
}

void EditorArea::nameTab(Document* document)
{
    const int tab = m_tabs->indexOf(document->editor());
    const QString name = document->isCopy() ? tr("%1 (copy)").arg(document->name()) : document->name();
    m_tabs->setTabText(tab, plainCaption(document->isModified() ? name + " •" : name));
    m_tabs->setTabToolTip(tab, plainToolTip(document->path()));
    emit titleChanged();
}

void EditorArea::showSource()
{
    if (!current()) {
        showStartPage();
        return;
    }
    showPage(m_sourcePage);
    current()->editor()->setFocus();
}

void EditorArea::showStartPage()
{
    m_startPage->offerWayBack(current() != nullptr);
    showPage(m_startPage);
    m_startPage->setFocus();
}

void EditorArea::leaveStartPage()
{
    if (m_pages->currentWidget() == m_startPage)
        showSource();
}

void EditorArea::showPage(QWidget* page)
{
    const bool wasAtStart = m_pages->currentWidget() == m_startPage;
    m_showsPreview = false;
    m_pages->setCurrentWidget(page);
    if (wasAtStart != (page == m_startPage))
        emit startPageShown(!wasAtStart);
}

void EditorArea::showPreview()
{
    showPage(m_diff);
    m_showsPreview = true;
    fillPreview();
    m_diff->setFocus();
}

void EditorArea::fillPreview()
{
    const std::optional<Remark> remark = m_bench.inspection->selected();
    if (!m_showsPreview || !remark || !current())
        return;
    const std::optional<Preview>& preview = m_bench.inspection->preview();
    const QString& failure = m_bench.inspection->previewFailure();
    const std::string text = current()->editor()->source();
    m_diff->setContent(
        {.title = remark->kind == Remark::Kind::AllRewrites ? tr("The plan that is predicted to gain") : remark->title,
         .summary = preview ? tr("%1. Not measured.%2").arg(fromSource(preview->plan), fromSource(preview->refusals))
             : failure.isEmpty() ? tr("Rewriting, and checking the rounding…")
                                 : failure,
         .before = text,
         .after = preview ? preview->text : text,
         .kernelBefore = preview ? preview->originalKernel : "",
         .kernelAfter = preview ? preview->rewrittenKernel : "",
         .canBeApplied = preview.has_value()});
}

void EditorArea::showVariant(const std::string& plan)
{
    const SiteReport* site = m_bench.measurements->results()->site();
    const VariantResult* variant = site ? findVariant(*site, plan) : nullptr;
    const VariantResult* original = site ? findVariant(*site, {}) : nullptr;
    if (!variant || !original)
        return;
    const bool hasText = !variant->kernelText.empty();
    QString summary = changesBetween(*original, *variant);
    if (!plan.empty() && (!hasText || variant->kernelText == original->kernelText))
        summary += hasText ? tr(" Only its launch differs.") : tr(" It has no text to show.");
    showPage(m_diff);
    m_diff->setContent({.title = fromSource(site->kernel) + ": " + nameOf(*variant).replace(',', ", "),
                        .summary = summary,
                        .before = original->kernelText,
                        .after = hasText ? variant->kernelText : original->kernelText});
}

void EditorArea::showEdits()
{
    showPage(m_diff);
    m_diff->setContent({.title = tr("Changes since the original"),
                        .summary = tr("Benchmark Edit checks and times the right side against the left."),
                        .before = current()->originalText(),
                        .after = current()->editor()->source()});
    m_diff->setFocus();
}

} // namespace heddle::ui
