#include "ResultsPane.h"

#include "TimingPlot.h"
#include "ui/widgets/Milliseconds.h"
#include "ui/widgets/PlainText.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QPushButton>
#include <map>

namespace heddle::ui {

namespace {

constexpr int refreshIntervalMs = 150;

/// A compiler's output may follow it.
QString firstLineOf(const std::string& text)
{
    return QString::fromStdString(text.substr(0, text.find('\n')));
}

QString summaryOf(const TuneReport& report)
{
    QString times = formatMs(report.originalKernelMs);
    const bool isTuned = report.finalCheck == FinalCheck::Same || report.finalCheck == FinalCheck::ReplayOnly;
    if (isTuned && report.tunedKernelMs > 0) {
        times = ResultsPane::tr("%1 before, %2 after (%3×)")
                    .arg(times, formatMs(report.tunedKernelMs),
                         QString::number(report.originalKernelMs / report.tunedKernelMs, 'f', 2));
    }
    return ResultsPane::tr("Time in kernels: %1. %2").arg(times, firstLineOf(report.finalCheckDetail));
}

QString countsOf(const SiteTimings& site)
{
    int timed = 0;
    std::map<Verdict, int> unranked;
    for (const Timing& timing : site.byPlan) {
        if (!timing.plan.isEmpty())
            ++(timing.isRanked ? timed : unranked[timing.verdict]);
    }
    QStringList counts{ResultsPane::tr("Variants: %1 timed").arg(timed)};
    for (const auto& [verdict, count] : unranked)
        counts << QString("%1 %2").arg(count).arg(QString::fromStdString(toString(verdict)));
    return counts.join(", ") + '.';
}

QString captionOf(const SiteTimings& site, const QString& device)
{
    if (!site.outcome)
        return countsOf(site);
    QStringList sentences{(site.outcome->isCacheWarm ? ResultsPane::tr("Measured on %1, cache warm.")
                                                     : ResultsPane::tr("Measured on %1, cache flushed."))
                              .arg(device),
                          countsOf(site)};
    if (site.outcome->plan.empty())
        sentences << ResultsPane::tr("The original stays.");
    QStringList lines{site.byPlan.isEmpty() ? ResultsPane::tr("No variant was tried here.") : sentences.join(' ')};
    for (const std::string& note : site.outcome->notes)
        lines << firstLineOf(note);
    return lines.join('\n');
}

} // namespace

ResultsPane::ResultsPane(QWidget* parent)
    : QWidget(parent)
    , m_model(new SiteTimingsModel(this))
    , m_summary(newPlainLabel("summary", this))
    , m_export(new QPushButton(tr("Export…"), this))
    , m_sites(new QComboBox(this))
    , m_caption(newDimLabel("caption", this))
    , m_placeholder(newDimLabel("placeholder", this))
    , m_plot(new TimingPlot(this))
{
    m_summary->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_export->setObjectName("export");
    m_export->setToolTip(tr("Writes the tuned source of the last benchmark to a file"));
    m_sites->setModel(m_model);
    m_sites->setAccessibleName(tr("Launch site"));
    m_sites->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_sites->setMinimumContentsLength(20);

    m_placeholder->setText(tr("A benchmark plots each variant's measured time here, against the original's."));
    m_placeholder->setAlignment(Qt::AlignCenter);

    auto* summaryRow = new QHBoxLayout;
    summaryRow->addWidget(m_summary, 1);
    summaryRow->addWidget(m_export, 0, Qt::AlignTop);
    auto* siteRow = new QHBoxLayout;
    siteRow->addWidget(m_sites, 0, Qt::AlignTop);
    siteRow->addWidget(m_caption, 1);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(8, 4, 6, 4);
    layout->setSpacing(4);
    layout->addLayout(summaryRow);
    layout->addWidget(m_placeholder, 1);
    layout->addWidget(m_plot, 1);
    layout->addLayout(siteRow);

    m_refreshTimer.setSingleShot(true);
    m_refreshTimer.setInterval(refreshIntervalMs);
    connect(&m_refreshTimer, &QTimer::timeout, this, &ResultsPane::refresh);
    connect(m_sites, &QComboBox::currentIndexChanged, this, &ResultsPane::refresh);
    connect(m_sites, &QComboBox::activated, this, [this] { m_hasUserChosenSite = true; });
    connect(m_model, &QAbstractItemModel::rowsInserted, this,
            [this](const QModelIndex&, int row) { proposeSite(row); });
    connect(m_export, &QPushButton::clicked, this, &ResultsPane::exportRequested);
    reset();
}

void ResultsPane::reset(const QString& status)
{
    m_model->clear();
    m_hasUserChosenSite = false;
    m_export->setEnabled(false);
    setStatus(status);
    refresh();
}

void ResultsPane::setStatus(const QString& status)
{
    m_summary->setText(status);
}

void ResultsPane::add(const VariantResult& result)
{
    m_model->add(result);
    if (!m_refreshTimer.isActive())
        m_refreshTimer.start();
}

void ResultsPane::showReport(const TuneReport& report)
{
    m_device = QString::fromStdString(report.device);
    m_model->complete(report);
    proposeSite(m_model->costliestRow());
    m_export->setEnabled(true);
    setStatus(summaryOf(report));
    refresh();
}

/// The plot follows the search from site to site, until the user chooses one.
void ResultsPane::proposeSite(int row)
{
    if (!m_hasUserChosenSite)
        m_sites->setCurrentIndex(row);
}

void ResultsPane::refresh()
{
    const int row = m_sites->currentIndex();
    const bool hasSite = row >= 0 && row < m_model->rowCount();
    const SiteTimings site = hasSite ? m_model->at(row) : SiteTimings();
    m_plot->setTimings(site);
    m_placeholder->setVisible(!hasSite);
    m_plot->setVisible(hasSite);
    m_sites->setVisible(hasSite);
    m_caption->setText(hasSite ? captionOf(site, m_device) : QString());
}

} // namespace heddle::ui
