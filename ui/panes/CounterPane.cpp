#include "CounterPane.h"

#include "core/profile/Prediction.h"
#include "core/report/AnalysisWords.h"
#include "core/report/CounterTable.h"
#include "core/report/Ranking.h"
#include "ui/state/Inspection.h"
#include "ui/state/Measurements.h"
#include "ui/widgets/Layouts.h"
#include "ui/widgets/PlainText.h"
#include "ui/widgets/TableView.h"

#include <QComboBox>
#include <QHeaderView>
#include <QStandardItemModel>

namespace heddle::ui {

CounterPane::CounterPane(Inspection* inspection, Measurements* measurements)
    : m_inspection(inspection)
    , m_measurements(measurements)
    , m_model(new QStandardItemModel)
    , m_table(new TableView("counters", m_model))
    , m_sites(newChooser("profiledSite", tr("Launch site"), 24))
    , m_caption(newDimLabel("counterCaption", nullptr))
{
    m_table->horizontalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
    m_caption->setTextInteractionFlags(Qt::TextSelectableByMouse);
    filled(content(), newColumn({{m_table, 1}, newRow({m_sites, {m_caption, 1}})}), 6);
    setFocusProxy(m_table);
    connect(m_sites, &QComboBox::activated, this,
            [this](int row) { m_measurements->results()->chooseProfiledSite(row); });
    connect(inspection, &Inspection::focusChanged, this, &Pane::invalidate);
    connect(measurements, &Measurements::resultsChanged, this, &Pane::invalidate);
    connect(measurements->runner(), &GpuRunner::stateChanged, this, &Pane::invalidate);
}

Table CounterPane::table() const
{
    if (const SiteProfile* site = m_measurements->results()->profiledSite())
        return counterTable(site->variants);
    const KernelAnalysis* kernel = m_inspection->focus().kernel;
    if (!kernel)
        return {};
    return counterTable({{.predicted = predictedFigures(*kernel)}});
}

void CounterPane::refresh()
{
    const Table figures = table();
    setPlaceholder(figures.rows.isEmpty() && !m_measurements->results()->profiledSite()
                       ? tr("A kernel's predicted traffic appears here, and after Profile, its counters.")
                       : QString());
    m_table->setEnabled(m_inspection->isCurrent() || m_measurements->results()->profiledSite());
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
    listSites();
    m_caption->setText(caption());
}

void CounterPane::listSites()
{
    const Results& results = *m_measurements->results();
    QStringList names;
    if (const SiteProfile* shown = results.profiledSite()) {
        const std::vector<SiteProfile>& sites = results.report().profile->sites;
        for (const SiteProfile& site : sites)
            names << nameOfLaunch(site.kernel, site.line);
        setEntries(m_sites, names, int(shown - sites.data()));
    }
    m_sites->setVisible(names.size() > 1);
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
    QStringList sentences{
        (site->variants.empty() ? tr("%1: it could not be replayed on %2.") : tr("%1: one launch, replayed on %2."))
            .arg(nameOfLaunch(site->kernel, site->line), fromSource(profile.device))};
    for (const std::string& note : site->notes)
        sentences << fromSource(note).section('\n', 0, 0);
    if (const std::optional<CounterProblem>& problem = profile.counterProblem)
        sentences
            << tr("No counters were read: %1. %2").arg(fromSource(problem->reason), fromSource(problem->remedy()));
    return m_measurements->withOutdatedNote(sentences.join(' '));
}

} // namespace heddle::ui
