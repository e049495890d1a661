#include "TimingPlot.h"

#include "core/report/AnalysisWords.h"

#include <algorithm>
#include <cmath>

namespace heddle::ui {

namespace {

/// Beyond this many, dots merge into a curve, and drawing each with care would only take time.
constexpr int manyDots = 400;
/// Up to this many, each has room for its name.
constexpr int fewDots = 2;

} // namespace

TimingPlot::TimingPlot()
    : Plot("timingPlot", tr("Timings"))
{
    connect(this, &QCustomPlot::mouseRelease, this, [this](const QMouseEvent* event) {
        if (const Dot* dot = dotAt(event->pos()); dot && event->button() == Qt::LeftButton)
            emit variantClicked(std::string(dot->plan));
    });
}

void TimingPlot::present(const SiteReport& site, const std::vector<Standing>& standings, bool hasChosen)
{
    m_dots.clear();
    for (const Standing& standing : standings) {
        const VariantResult& variant = site.variants[standing.variant];
        if (standing.timing)
            m_dots.push_back({variant.plan, *standing.timing, variant.verdict});
    }
    m_winnerLabel.clear();
    begin(dotCount() > fewDots ? tr("Variants, fastest first") : QString(), tr("Measured (ms)"));
    if (m_dots.empty())
        return;
    fitAxes();
    plotDots();
    markOriginal();
    markWinner(hasChosen ? site.plan : m_dots.front().plan, hasChosen);
}

QPoint TimingPlot::dotPosition(int rank) const
{
    return QPointF(xAxis->coordToPixel(rank), yAxis->coordToPixel(m_dots[rank].timing.medianMs)).toPoint();
}

/// One stray sample must not flatten the picture, so the medians set the range.
void TimingPlot::fitAxes()
{
    const double leastMs = m_dots.front().timing.medianMs;
    const double greatestMs = m_dots.back().timing.medianMs;
    // There is room for a label below the fastest and above the slowest.
    if (greatestMs > 4 * leastMs && dotCount() > fewDots) {
        const double room = std::pow(greatestMs / leastMs, 0.27);
        setLogarithmic(yAxis, {leastMs / room, greatestMs * room});
    } else {
        yAxis->setRange(0, 1.3 * greatestMs);
        yAxis->ticker()->setTickCount(4);
    }

    if (dotCount() <= fewDots) {
        QStringList names;
        for (const Dot& dot : m_dots)
            names << (dot.plan.empty() ? tr("original") : fromSource(dot.plan).left(24));
        setCategories(xAxis, names);
        return;
    }
    auto wholeNumbers = QSharedPointer<QCPAxisTickerFixed>::create();
    wholeNumbers->setScaleStrategy(QCPAxisTickerFixed::ssMultiples);
    xAxis->setTicker(wholeNumbers);
    const double side = std::max(0.03 * dotCount(), 0.6);
    xAxis->setRange(-side, dotCount() - 1 + side);
}

void TimingPlot::plotDots()
{
    QList<double> ranks, medians, below, above;
    for (const auto& [plan, timing, verdict] : m_dots) {
        ranks << double(ranks.size());
        medians << timing.medianMs;
        below << timing.medianMs - timing.minMs;
        above << timing.maxMs - timing.medianMs;
    }
    const bool isCrowded = dotCount() > manyDots;
    QCPGraph* dots = addDots(ranks, medians,
                             {isCrowded ? QCPScatterStyle::ssPlus : QCPScatterStyle::ssDisc, theme().accent,
                              isCrowded                  ? 3.0
                                  : dotCount() > fewDots ? 5.0
                                                         : 8.0});
    dots->setAntialiasedScatters(!isCrowded);

    auto* intervals = new QCPErrorBars(xAxis, yAxis);
    intervals->setDataPlottable(dots);
    intervals->setData(below, above);
    intervals->setPen(theme().accent);
    intervals->setSymbolGap(0);
    intervals->setAntialiased(false);
    intervals->setWhiskerWidth(dotCount() > manyDots / 4 ? 0 : 5);
}

void TimingPlot::markOriginal()
{
    const int rank = rankOf({});
    if (rank == dotCount())
        return;
    const double medianMs = m_dots[rank].timing.medianMs;
    addLevel(medianMs, QPen(theme().warning, 1.5, Qt::DashLine));
    addDots({double(rank)}, {medianMs}, originalMark());
    // The dots rise to the right, so they leave room above the line's left end.
    addLabel(tr("Original: %1").arg(formatMs(medianMs)), {xAxis->range().lower, medianMs},
             Qt::AlignLeft | Qt::AlignBottom, theme().ink, 8);
}

void TimingPlot::markWinner(const std::string& plan, bool hasChosen)
{
    const int rank = rankOf(plan);
    if (rank == dotCount() || plan.empty())
        return;
    const double medianMs = m_dots[rank].timing.medianMs;
    addDots({double(rank)}, {medianMs}, chosenMark());
    if (dotCount() <= fewDots) {
        m_winnerLabel = formatMs(medianMs);
        addLabel(m_winnerLabel, {double(rank), medianMs}, Qt::AlignLeft | Qt::AlignVCenter, theme().gain, 12);
        return;
    }
    m_winnerLabel = (hasChosen ? tr("Chosen: %1") : tr("Fastest so far: %1")).arg(formatMs(medianMs));
    addLabel(m_winnerLabel, {xAxis->range().lower, medianMs}, Qt::AlignLeft | Qt::AlignTop, theme().gain, 8)
        ->setPadding({8, 8, 0, 0});
}

int TimingPlot::rankOf(const std::string& plan) const
{
    return int(std::ranges::find(m_dots, plan, &Dot::plan) - m_dots.begin());
}

/// Each variant has its column, so the pointer need not hit a dot.
const TimingPlot::Dot* TimingPlot::dotAt(const QPoint& point) const
{
    const int rank = qRound(xAxis->pixelToCoord(point.x()));
    return axisRect()->rect().contains(point) && rank >= 0 && rank < dotCount() ? &m_dots[rank] : nullptr;
}

QString TimingPlot::descriptionAt(const QPoint& point) const
{
    const Dot* dot = dotAt(point);
    if (!dot)
        return {};
    return tr("%1\nMedian %2, from %3 to %4\nVerdict: %5")
        .arg(nameOf({.plan = dot->plan}), formatMs(dot->timing.medianMs), formatMs(dot->timing.minMs),
             formatMs(dot->timing.maxMs), fromSource(toString(dot->verdict)));
}

} // namespace heddle::ui
