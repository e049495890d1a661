#include "TimingPlot.h"

#include "ui/widgets/Milliseconds.h"
#include "ui/widgets/PlainText.h"
#include "ui/widgets/Theme.h"

#include <QHelpEvent>
#include <QToolTip>
#include <algorithm>
#include <cmath>

namespace heddle::ui {

namespace {

/// Beyond this many, dots merge into a curve, and drawing each with care would only take time.
constexpr int manyDots = 400;

/// Ticks at 1, 2 and 5 times the powers of ten, for a logarithmic axis.
QSharedPointer<QCPAxisTicker> roundTicks(const QCPRange& range)
{
    auto ticker = QSharedPointer<QCPAxisTickerText>::create();
    const bool isWide = range.upper > 1000 * range.lower;
    for (int exponent = int(std::floor(std::log10(range.lower))); exponent <= std::log10(range.upper); ++exponent) {
        for (const int digit : isWide ? QList{1} : QList{1, 2, 5}) {
            const double tick = digit * std::pow(10, exponent);
            ticker->addTick(tick, QString::number(tick, 'f', std::max(0, -exponent)));
        }
    }
    return ticker;
}

void styleAxis(QCPAxis* axis, const QString& label, const QFont& font)
{
    const Theme& theme = Theme::current();
    axis->setLabel(label);
    axis->setLabelFont(font);
    axis->setLabelColor(theme.dimInk);
    axis->setTickLabelFont(font);
    axis->setTickLabelColor(theme.dimInk);
    axis->setBasePen(theme.dimInk);
    axis->setTickPen(theme.dimInk);
    axis->setSubTicks(false);
    axis->grid()->setPen(theme.rule);
}

void styleLabel(QCPItemText* label, const QColor& colour, const QFont& font)
{
    QColor backing = Theme::current().paper;
    backing.setAlpha(220);
    label->setFont(font);
    label->setColor(colour);
    label->setBrush(backing);
    label->setPadding({3, 1, 3, 1});
    label->setClipToAxisRect(false);
}

} // namespace

TimingPlot::TimingPlot(QWidget* parent)
    : QCustomPlot(parent)
    , m_dots(addGraph())
    , m_intervals(new QCPErrorBars(xAxis, yAxis))
    , m_baseline(new QCPItemStraightLine(this))
    , m_baselineLabel(new QCPItemText(this))
    , m_winnerRing(new QCPItemTracer(this))
    , m_winnerLabel(new QCPItemText(this))
{
    const Theme& theme = Theme::current();
    setBackground(theme.paper);
    setMinimumHeight(130);
    styleAxis(xAxis, tr("Variants, fastest first"), font());
    styleAxis(yAxis, tr("Measured (ms)"), font());
    xAxis->grid()->setVisible(false);
    auto wholeNumbers = QSharedPointer<QCPAxisTickerFixed>::create();
    wholeNumbers->setScaleStrategy(QCPAxisTickerFixed::ssMultiples);
    xAxis->setTicker(wholeNumbers);

    m_dots->setLineStyle(QCPGraph::lsNone);
    m_intervals->setDataPlottable(m_dots);
    m_intervals->setPen(theme.accent);
    m_intervals->setSymbolGap(0);
    m_intervals->setAntialiased(false);

    m_baseline->setPen(QPen(theme.warning, 1.5, Qt::DashLine));
    styleLabel(m_baselineLabel, theme.ink, font());
    m_baselineLabel->position->setTypeX(QCPItemPosition::ptAxisRectRatio);
    m_baselineLabel->position->setParentAnchorY(m_baseline->point1);

    m_winnerRing->setStyle(QCPItemTracer::tsCircle);
    m_winnerRing->setSize(14);
    m_winnerRing->setPen(QPen(theme.gain, 2));
    styleLabel(m_winnerLabel, theme.gain, font());
    m_winnerLabel->position->setTypeX(QCPItemPosition::ptAxisRectRatio);
    m_winnerLabel->position->setParentAnchorY(m_winnerRing->position);
    m_winnerLabel->position->setCoords(0.005, 9);
    m_winnerLabel->setPositionAlignment(Qt::AlignLeft | Qt::AlignTop);
    setTimings({});
}

void TimingPlot::setTimings(const SiteTimings& site)
{
    m_ranked = site.ranked();
    m_original = site.original();
    plotDots();
    fitAxes();
    placeBaseline();
    placeWinner(site.outcome);
    replot(rpQueuedReplot);
}

bool TimingPlot::event(QEvent* event)
{
    if (event->type() != QEvent::ToolTip)
        return QCustomPlot::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    QToolTip::showText(help->globalPos(), plainToolTip(descriptionAt(help->pos())), this);
    return true;
}

void TimingPlot::plotDots()
{
    QList<double> ranks, medians, below, above;
    for (const Timing& timing : std::as_const(m_ranked)) {
        ranks << double(ranks.size() + 1);
        medians << timing.medianMs;
        below << timing.medianMs - timing.minMs;
        above << timing.maxMs - timing.medianMs;
    }
    m_dots->setData(ranks, medians, true);
    m_intervals->setData(below, above);

    const bool isCrowded = ranks.size() > manyDots;
    m_dots->setScatterStyle(QCPScatterStyle(isCrowded ? QCPScatterStyle::ssPlus : QCPScatterStyle::ssDisc,
                                            Theme::current().accent, isCrowded ? 3 : 5));
    m_dots->setAntialiasedScatters(!isCrowded);
    m_intervals->setWhiskerWidth(ranks.size() > manyDots / 4 ? 0 : 5);
}

/// One stray sample must not flatten the picture, so the medians set the range.
void TimingPlot::fitAxes()
{
    QList<double> extremesMs;
    if (!m_ranked.isEmpty())
        extremesMs << m_ranked.first().medianMs << m_ranked.last().medianMs;
    if (m_original)
        extremesMs << m_original->medianMs;
    const auto [leastMs, greatestMs] = std::ranges::minmax(extremesMs.isEmpty() ? QList{1.0} : extremesMs);

    // There is room for a label below the fastest and above the slowest.
    if (leastMs > 0 && greatestMs > 4 * leastMs) {
        const double room = std::pow(greatestMs / leastMs, 0.3);
        yAxis->setScaleType(QCPAxis::stLogarithmic);
        yAxis->setRange(leastMs / room, greatestMs * std::sqrt(room));
        yAxis->setTicker(roundTicks(yAxis->range()));
    } else {
        yAxis->setScaleType(QCPAxis::stLinear);
        yAxis->setRange(0, 1.2 * greatestMs);
        yAxis->setTicker(QSharedPointer<QCPAxisTicker>::create());
    }
    const double count = std::max(double(m_ranked.size()), 8.0);
    const double side = std::max(0.02 * count, 0.6);
    xAxis->setRange(1 - side, count + side);
}

void TimingPlot::placeBaseline()
{
    m_baseline->setVisible(m_original.has_value());
    m_baselineLabel->setVisible(m_original.has_value());
    if (!m_original)
        return;
    m_baseline->point1->setCoords(0, m_original->medianMs);
    m_baseline->point2->setCoords(1, m_original->medianMs);
    // The dots rise to the right, so they leave room above the line's left end or below its right end.
    const bool isLeftFree = m_ranked.isEmpty() || m_ranked[m_ranked.size() / 4].medianMs < m_original->medianMs;
    m_baselineLabel->position->setCoords(isLeftFree ? QPointF(0.005, -2) : QPointF(0.995, 3));
    m_baselineLabel->setPositionAlignment(isLeftFree ? Qt::AlignLeft | Qt::AlignBottom : Qt::AlignRight | Qt::AlignTop);
    m_baselineLabel->setText(tr("Original: %1").arg(formatMs(m_original->medianMs)));
}

/// The search may choose a simpler plan than the fastest, or none. Until it has chosen, the fastest leads.
void TimingPlot::placeWinner(const std::optional<SiteReport>& outcome)
{
    const auto winner =
        outcome ? std::ranges::find(m_ranked, QString::fromStdString(outcome->plan), &Timing::plan) : m_ranked.begin();
    m_winnerRing->setVisible(winner != m_ranked.end());
    m_winnerLabel->setVisible(winner != m_ranked.end());
    if (winner == m_ranked.end())
        return;
    m_winnerRing->position->setCoords(double(winner - m_ranked.begin() + 1), winner->medianMs);
    m_winnerLabel->setText(
        (outcome ? tr("Chosen: %1, %2") : tr("Fastest so far: %1, %2")).arg(formatMs(winner->medianMs), winner->plan));
}

QString TimingPlot::describe(const Timing& timing)
{
    return tr("%1\nMedian %2, from %3 to %4\nVerdict: %5")
        .arg(timing.plan, formatMs(timing.medianMs), formatMs(timing.minMs), formatMs(timing.maxMs),
             QString::fromStdString(toString(timing.verdict)));
}

/// Each variant has its column, so the pointer need not hit a dot.
QString TimingPlot::descriptionAt(const QPoint& point) const
{
    const int rank = qRound(xAxis->pixelToCoord(point.x()));
    const bool isOnVariant = axisRect()->rect().contains(point) && rank >= 1 && rank <= m_ranked.size();
    return isOnVariant ? describe(m_ranked[rank - 1]) : QString();
}

} // namespace heddle::ui
