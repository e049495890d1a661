#include "Plot.h"

#include "ui/widgets/PlainText.h"

#include <QApplication>
#include <QHelpEvent>
#include <QToolTip>
#include <cmath>

namespace heddle::ui {

Plot::Plot(const QString& objectName, const QString& title)
{
    setObjectName(objectName);
    setAccessibleName(title);
    setMinimumSize(160, 110);
    setFocusPolicy(Qt::NoFocus);
    axisRect()->setMinimumMargins({0, 8, 12, 0});
}

bool Plot::event(QEvent* event)
{
    if (event->type() != QEvent::ToolTip)
        return QCustomPlot::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    QToolTip::showText(help->globalPos(), plainToolTip(descriptionAt(help->pos())), this);
    return true;
}

void Plot::paintEvent(QPaintEvent* event)
{
    QCustomPlot::paintEvent(event);
    if (isEnabled())
        return;
    QPainter painter(this);
    painter.setOpacity(1 - Theme::staleOpacity);
    painter.fillRect(rect(), theme().paper);
}

void Plot::begin(const QString& xLabel, const QString& yLabel)
{
    clearItems();
    clearPlottables();
    setBackground(theme().paper);
    setFont(QApplication::font());
    for (const auto& [axis, label] : {std::pair{xAxis, xLabel}, {yAxis, yLabel}}) {
        axis->setLabel(label);
        axis->setLabelFont(font());
        axis->setLabelColor(theme().dimInk);
        axis->setLabelPadding(2);
        axis->setTickLabelFont(font());
        axis->setTickLabelColor(theme().dimInk);
        axis->setBasePen(theme().dimInk);
        axis->setTickPen(theme().dimInk);
        axis->setSubTicks(false);
        axis->grid()->setPen(theme().rule);
        axis->grid()->setZeroLinePen(Qt::NoPen);
        axis->grid()->setVisible(axis == yAxis);
        axis->setScaleType(QCPAxis::stLinear);
        axis->setTicker(QSharedPointer<QCPAxisTicker>::create());
    }
    replot(rpQueuedReplot);
}

void Plot::setLogarithmic(QCPAxis* axis, const QCPRange& range)
{
    axis->setScaleType(QCPAxis::stLogarithmic);
    axis->setRange(range);
    const QCPRange shown = axis->range();
    auto ticker = QSharedPointer<QCPAxisTickerText>::create();
    const bool isWide = shown.upper > 100 * shown.lower;
    for (int exponent = int(std::floor(std::log10(shown.lower))); exponent <= std::log10(shown.upper); ++exponent) {
        for (const int digit : isWide ? QList{1} : QList{1, 2, 5}) {
            const double tick = digit * std::pow(10, exponent);
            ticker->addTick(tick, QString::number(tick, 'f', std::max(0, -exponent)));
        }
    }
    axis->setTicker(ticker);
}

void Plot::setCategories(QCPAxis* axis, const QStringList& names)
{
    auto ticker = QSharedPointer<QCPAxisTickerText>::create();
    for (qsizetype index = 0; index < names.size(); ++index)
        ticker->addTick(double(index), names[index]);
    axis->setTicker(ticker);
    axis->setRange(-0.5, double(names.size()) - 0.5);
    axis->grid()->setVisible(false);
}

QCPGraph* Plot::addDots(const QList<double>& xs, const QList<double>& ys, const QCPScatterStyle& style)
{
    QCPGraph* dots = addGraph();
    dots->setData(xs, ys);
    dots->setLineStyle(QCPGraph::lsNone);
    dots->setScatterStyle(style);
    return dots;
}

QCPItemText* Plot::addLabel(const QString& text, const QPointF& at, Qt::Alignment side, const QColor& colour, int gap)
{
    auto* label = new QCPItemText(this);
    label->setText(text);
    label->setFont(font());
    label->setColor(colour);
    label->setPositionAlignment(side);
    label->setPadding({gap, gap / 2, gap, gap / 2});
    label->setClipToAxisRect(false);
    label->setLayer("axes");
    label->position->setCoords(at);
    return label;
}

void Plot::addBox(const QRectF& box, const QColor& colour)
{
    auto* item = new QCPItemRect(this);
    item->topLeft->setCoords(box.topLeft());
    item->bottomRight->setCoords(box.bottomRight());
    item->setPen(theme().paper);
    item->setBrush(colour);
}

void Plot::addLevel(double y, const QPen& pen)
{
    auto* line = new QCPItemStraightLine(this);
    for (const auto& [end, x] : {std::pair{line->point1, 0}, {line->point2, 1}}) {
        end->setTypeX(QCPItemPosition::ptAxisRectRatio);
        end->setCoords(x, y);
    }
    line->setPen(pen);
}

QCPScatterStyle Plot::originalMark() const
{
    return {QCPScatterStyle::ssDiamond, theme().paper, theme().warning, 14};
}

QCPScatterStyle Plot::chosenMark() const
{
    return {QCPScatterStyle::ssCircle, QPen(theme().gain, 2), Qt::NoBrush, 14};
}

} // namespace heddle::ui
