#include "CounterPane.h"

#include "core/profile/Prediction.h"
#include "core/report/AnalysisWords.h"
#include "core/report/CounterTable.h"
#include "ui/state/Inspection.h"
#include "ui/state/Measurements.h"
#include "ui/widgets/Layouts.h"
#include "ui/widgets/PlainText.h"
#include "ui/widgets/TableView.h"

#include <QHeaderView>
#include <QStandardItemModel>

namespace heddle::ui {

CounterPane::CounterPane(Inspection* inspection, Measurements* measurements)
    : m_inspection(inspection)
    , m_measurements(measurements)
    , m_model(new QStandardItemModel)
    , m_table(new TableView("counters", m_model))
    , m_caption(newDimLabel("counterCaption", nullptr))
{
    m_table->horizontalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
    m_caption->setTextInteractionFlags(Qt::TextSelectableByMouse);
    filled(content(), newColumn({{m_table, 1}, m_caption}), 6);
    setFocusProxy(m_table);
    connect(inspection, &Inspection::focusChanged, this, &Pane::invalidate);
    connect(measurements, &Measurements::resultsChanged, this, &Pane::invalidate);
    connect(measurements->runner(), &GpuRunner::stateChanged, this, &Pane::invalidate);
}

Table CounterPane::table() const
{
    if (const SiteProfile* site = m_measurements->results()->profiledSite(); site && !site->variants.empty())
        return counterTable(site->variants);
    const KernelAnalysis* kernel = m_inspection->focus().kernel;
    return kernel ? counterTable({{.predicted = predictedFigures(*kernel)}}) : Table();
}

void CounterPane::refresh()
{
    const Table figures = table();
    setPlaceholder(figures.rows.isEmpty()
                       ? tr("A kernel's predicted traffic appears here, and after Profile, its counters.")
                       : QString());
    m_model->clear();
    m_model->setHorizontalHeaderLabels(figures.headings);
    for (int column = 1; column < m_model->columnCount(); ++column)
        m_model->horizontalHeaderItem(column)->setTextAlignment(Qt::AlignRight | Qt::AlignVCenter);
    for (const QVariantList& row : figures.rows) {
        QList<QStandardItem*> items;
        for (const QVariant& cell : row) {
            items << new QStandardItem(cell.toString());
            if (items.size() > 1)
                items.last()->setTextAlignment(Qt::AlignRight | Qt::AlignVCenter);
        }
        m_model->appendRow(items);
    }
    m_caption->setText(caption());
}

QString CounterPane::caption() const
{
    const Results& results = *m_measurements->results();
    const SiteProfile* site = results.profiledSite();
    if (!site) {
        const QString obstacle = m_measurements->obstacle();
        return tr("Predicted for the kernel in focus. %1")
            .arg(obstacle.isEmpty() ? tr("Profile runs your program, and reads the counters.") : obstacle);
    }
    const ProfileReport& profile = *results.report().profile;
    QStringList sentences{tr("%1, line %2: one launch, replayed on %3.")
                              .arg(fromSource(site->kernel), QString::number(site->line), fromSource(profile.device))};
    for (const std::string& note : site->notes)
        sentences << fromSource(note).section('\n', 0, 0);
    if (const std::optional<CounterProblem>& problem = profile.counterProblem)
        sentences
            << tr("No counters were read: %1. %2").arg(fromSource(problem->reason), fromSource(problem->remedy()));
    return sentences.join(' ');
}

} // namespace heddle::ui
