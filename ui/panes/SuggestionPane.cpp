#include "SuggestionPane.h"

#include "SuggestionDelegate.h"
#include "ui/models/SuggestionModel.h"
#include "ui/state/Inspection.h"
#include "ui/state/Measurements.h"
#include "ui/widgets/Layouts.h"
#include "ui/widgets/PlainText.h"

#include <QListView>
#include <QPushButton>
#include <QScopedValueRollback>

namespace heddle::ui {

SuggestionPane::SuggestionPane(Inspection* inspection, Measurements* measurements)
    : m_inspection(inspection)
    , m_measurements(measurements)
    , m_model(new SuggestionModel(this))
    , m_list(new QListView)
    , m_preview(newButton("preview", tr("&Preview")))
    , m_benchmark(newButton("benchmark", tr("Apply and &benchmark")))
    , m_explain(newButton("explain", tr("E&xplain")))
    , m_note(newDimLabel("benchmarkNote", nullptr))
{
    m_list->setObjectName("suggestions");
    m_list->setModel(m_model);
    m_list->setItemDelegate(new SuggestionDelegate(m_list));
    m_list->setAccessibleName(tr("Suggestions"));
    m_list->setFrameShape(QFrame::NoFrame);
    // Row heights depend on the width, which a scroll bar that came and went would change.
    m_list->setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
    m_list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_list->setVerticalScrollMode(QListView::ScrollPerPixel);
    m_list->setResizeMode(QListView::Adjust);
    m_list->setWordWrap(true);
    m_benchmark->setDefault(true);
    QWidget* controls =
        filled(new QWidget, newColumn({newRow({m_preview, m_explain, {m_benchmark, 1}}), m_note}), 8, 6);
    controls->setAutoFillBackground(true);
    controls->setBackgroundRole(QPalette::Window);
    filled(content(), newColumn({{m_list, 1}, controls}), 0, 0);
    setFocusProxy(m_list);

    const auto choose = [this](const QModelIndex& index) {
        if (!m_isFollowing && index.isValid())
            m_inspection->choose(m_model->remarks()[index.row()].key);
    };
    connect(m_list->selectionModel(), &QItemSelectionModel::currentChanged, this, choose);
    connect(m_list, &QListView::clicked, this, choose);
    connect(m_list, &QListView::activated, m_preview, &QPushButton::click);
    connect(m_preview, &QPushButton::clicked, this, &SuggestionPane::preview);
    connect(m_explain, &QPushButton::clicked, this,
            [this] { emit helpRequested(m_inspection->selected()->findingId); });
    connect(m_benchmark, &QPushButton::clicked, this, [this] {
        // The button is about to be disabled, and would pass the focus to a field that keeps Undo for itself.
        m_list->setFocus();
        m_measurements->tune(m_inspection->selected()->tuneOptions);
    });
    connect(inspection, &Inspection::remarksChanged, this, &SuggestionPane::listRemarks);
    connect(inspection, &Inspection::selectionChanged, this, &SuggestionPane::showSelection);
    connect(inspection, &Inspection::statusChanged, this, &Pane::invalidate);
    connect(measurements->runner(), &GpuRunner::stateChanged, this, &SuggestionPane::showSelection);
    showSelection();
}

void SuggestionPane::refresh()
{
    setPlaceholder(m_inspection->remarks().isEmpty() ? m_inspection->status() : QString());
}

void SuggestionPane::listRemarks()
{
    const QScopedValueRollback following(m_isFollowing, true);
    m_model->setRemarks(m_inspection->remarks());
    refresh();
}

void SuggestionPane::showSelection()
{
    const QScopedValueRollback following(m_isFollowing, true);
    const std::optional<Remark> remark = m_inspection->selected();
    m_list->setCurrentIndex(remark ? m_model->indexOf(remark->key) : QModelIndex());
    const bool hasHelp = remark && !remark->findingId.isEmpty();
    m_explain->setVisible(hasHelp);
    m_preview->setVisible(!hasHelp);
    m_preview->setEnabled(remark && remark->canBeApplied());
    m_benchmark->setEnabled(m_preview->isEnabled() && m_measurements->obstacle().isEmpty());
    m_note->setText(note());
}

void SuggestionPane::preview()
{
    m_inspection->choose(m_inspection->selected()->key);
    emit previewRequested();
}

QString SuggestionPane::note() const
{
    const std::optional<Remark> remark = m_inspection->selected();
    if (!remark || remark->isStale)
        return tr("Waiting for the analysis.");
    if (remark->kind == Remark::Kind::CompileError)
        return tr("Mend the error first.");
    if (!remark->canBeApplied())
        return tr("Select an offered rewrite, or all rewrites, to preview or benchmark it.");
    if (const QString obstacle = m_measurements->obstacle(); !obstacle.isEmpty())
        return obstacle;
    return tr("Builds and runs your program, as it is and as tuned. Gains marked ≈ are predicted.");
}

} // namespace heddle::ui
