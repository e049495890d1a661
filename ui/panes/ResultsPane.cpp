#include "ResultsPane.h"

#include "core/report/AnalysisWords.h"
#include "ui/models/VariantModel.h"
#include "ui/plots/GainPlot.h"
#include "ui/plots/ShapeHeatMap.h"
#include "ui/plots/TimingPlot.h"
#include "ui/state/Measurements.h"
#include "ui/widgets/Layouts.h"
#include "ui/widgets/PlainText.h"
#include "ui/widgets/TableView.h"

#include <QApplication>
#include <QComboBox>
#include <QHeaderView>
#include <QPushButton>
#include <QSplitter>
#include <QTabWidget>

namespace heddle::ui {

namespace {

QString countsOf(const SiteReport& site)
{
    std::map<Verdict, int> counts;
    for (const VariantResult& variant : site.variants) {
        if (!variant.plan.empty())
            ++counts[variant.verdict];
    }
    QStringList parts;
    for (const auto& [verdict, count] : counts)
        parts << QString("%1 %2").arg(count).arg(fromSource(toString(verdict)));
    return parts.isEmpty() ? ResultsPane::tr("No variant was tried here.")
                           : ResultsPane::tr("Variants: %1.").arg(parts.join(", "));
}

} // namespace

ResultsPane::ResultsPane(Measurements* measurements)
    : m_measurements(measurements)
    , m_model(new VariantModel)
    , m_summary(newPlainLabel("summary", nullptr))
    , m_sites(newChooser("site", tr("Launch site"), 14))
    , m_export(newButton("export", tr("Export…")))
    , m_table(new TableView("variants", m_model))
    , m_plots(new QTabWidget)
    , m_timings(new TimingPlot)
    , m_shapes(new ShapeHeatMap)
    , m_gains(new GainPlot)
    , m_caption(newDimLabel("caption", nullptr))
    , m_halves(new QSplitter)
{
    m_summary->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_export->setToolTip(tr("Writes the tuned source to a file. File, Export has more."));
    // Plans differ most at their ends.
    m_table->setTextElideMode(Qt::ElideLeft);
    m_table->setSortingEnabled(true);
    m_table->sortByColumn(VariantModel::Median, Qt::AscendingOrder);
    m_table->horizontalHeader()->setStretchLastSection(true);
    Theme::follow(m_table, [this] {
        // Measuring the cells would take time with thousands of rows.
        const QStringList widest{"00.00×", "0.0000 ms", "Spread", "timed out", "Regs"};
        for (int column = 0; column < widest.size(); ++column)
            m_table->setColumnWidth(column, QFontMetrics(QApplication::font()).horizontalAdvance(widest[column]) + 12);
    });
    m_plots->setObjectName("resultPlots");
    m_plots->setDocumentMode(true);
    m_plots->setTabBarAutoHide(true);
    for (Plot* plot : std::initializer_list<Plot*>{m_timings, m_shapes, m_gains})
        m_plots->addTab(plot, plot->accessibleName());

    m_halves->addWidget(filled(new QWidget, newColumn({m_summary, m_sites, {m_table, 1000}, {}}), 0));
    m_halves->addWidget(m_plots);
    m_halves->setHandleWidth(10);
    filled(content(), newColumn({{m_halves, 1}, newRow({{m_caption, 1}, m_export})}), 6);
    setFocusProxy(m_table);
    setCompact(false);

    connect(measurements, &Measurements::resultsChanged, this, &Pane::invalidate);
    connect(m_sites, &QComboBox::activated, this,
            [this](int row) { m_measurements->results()->chooseSite(m_listedSites[row]); });
    connect(m_export, &QPushButton::clicked, this, &ResultsPane::exportRequested);
    connect(m_timings, &TimingPlot::variantClicked, this, &ResultsPane::choose);
    connect(m_shapes, &ShapeHeatMap::variantClicked, this, &ResultsPane::choose);
    connect(m_plots, &QTabWidget::currentChanged, this, &Pane::invalidate);
    connect(m_model, &QAbstractItemModel::modelReset, this, &ResultsPane::markChosen);
    const auto chooseRow = [this](const QModelIndex& index) {
        if (index.isValid())
            choose(m_model->planAt(index.row()));
    };
    connect(m_table, &QTableView::clicked, this, chooseRow);
    connect(m_table, &QTableView::activated, this, chooseRow);
}

void ResultsPane::setCompact(bool isCompact)
{
    m_isCompact = isCompact;
    m_table->setVisible(!isCompact);
    m_halves->setSizes(isCompact ? QList{1000, 2000} : QList{1100, 1000});
    invalidate();
}

QWidget* ResultsPane::figure() const
{
    return m_plots->currentWidget();
}

void ResultsPane::refresh()
{
    const Results& results = *m_measurements->results();
    const SiteReport* site = results.site();
    m_export->setEnabled(results.hasChange());
    m_export->setVisible(!m_isCompact);
    QStringList summary{results.status()};
    if (results.isComplete() && site) {
        const QString times = summaryOf(results.report().tune);
        // A lesson says itself what its timings are of.
        summary << (m_isCompact ? times : m_measurements->withOutdatedNote(times));
    }
    m_summary->setText(summary.join(' ').trimmed());
    if (!site) {
        m_chosenPlan.reset();
        m_timings->present({}, {}, false);
        setPlaceholder(!results.status().isEmpty()
                           ? results.status()
                           : tr("Each variant's measured time appears here, against the original's.\nChoose Tune, or "
                                "select a suggestion and Apply and benchmark."));
        return;
    }
    setPlaceholder({});
    listSites();
    m_caption->setText(captionOf(*site));
    drawPlot();
}

void ResultsPane::listSites()
{
    const Results& results = *m_measurements->results();
    const std::vector<SiteReport>& sites = results.report().tune.sites;
    QStringList names;
    int current = 0;
    m_listedSites.clear();
    for (const SiteReport& site : sites) {
        // During a search, sites that have had no turn yet are nameless.
        if (site.kernel.empty())
            continue;
        current = &site == results.site() ? int(names.size()) : current;
        m_listedSites.push_back(&site - sites.data());
        names << nameOfLaunch(site.kernel, site.line);
    }
    setEntries(m_sites, names, current);
    m_sites->setVisible(names.size() > 1);
}

void ResultsPane::drawPlot()
{
    const Results& results = *m_measurements->results();
    const SiteReport& site = *results.site();
    const std::vector<Standing> standings = standingsOf(site);
    m_model->setVariants(site, standings);
    m_plots->setTabVisible(m_plots->indexOf(m_shapes), !bestByBlockShape(site, standings).empty());
    m_plots->setTabVisible(m_plots->indexOf(m_gains), !site.shares.empty());
    if (figure() == m_shapes)
        m_shapes->present(site, standings);
    else if (figure() == m_gains)
        m_gains->present(site);
    else
        m_timings->present(site, standings, results.isComplete());
}

void ResultsPane::choose(const std::string& plan)
{
    m_chosenPlan = plan;
    markChosen();
    emit variantChosen(*m_chosenPlan);
}

void ResultsPane::markChosen()
{
    const int row = m_chosenPlan ? m_model->rowOf(*m_chosenPlan) : -1;
    if (row < 0 || row == m_table->currentIndex().row())
        return;
    // While results arrive, the table stays where the user has scrolled it.
    m_table->setAutoScroll(m_measurements->results()->isComplete());
    m_table->selectRow(row);
    m_table->setAutoScroll(true);
}

QString ResultsPane::captionOf(const SiteReport& site) const
{
    const Results& results = *m_measurements->results();
    if (!results.isComplete())
        return countsOf(site);
    QString conditions;
    if (site.line > 0 && !site.variants.empty())
        conditions = site.isCacheWarm ? tr(", cache warm") : tr(", cache flushed");
    QStringList sentences{tr("Measured on %1%2.").arg(fromSource(results.report().device()), conditions)};
    if (m_isCompact)
        return sentences.first();
    sentences << countsOf(site);
    if (!site.variants.empty() && site.line > 0)
        sentences << (site.plan.empty() ? tr("The original stays.")
                                        : tr("Chosen: %1.").arg(fromSource(site.plan).replace(',', ", ")));
    constexpr size_t maxNotes = 3;
    for (size_t index = 0; index < std::min(site.notes.size(), maxNotes); ++index)
        sentences << fromSource(site.notes[index]).section('\n', 0, 0).left(300);
    return sentences.join(' ');
}

} // namespace heddle::ui
