#include "GainPlot.h"

#include "core/report/AnalysisWords.h"
#include "core/report/Ranking.h"

#include <algorithm>

namespace heddle::ui {

GainPlot::GainPlot()
    : Plot("gainPlot", tr("Gain of each rewrite"))
{
    yAxis->setRangeReversed(true);
}

bool GainPlot::present(const SiteReport& site)
{
    begin(tr("Measured gain; the factors multiply"), {});
    QStringList steps;
    QCPRange range(1, 1.1);
    for (const RewriteShare& share : site.shares) {
        const auto row = double(steps.size());
        steps << fromSource(share.step).left(32);
        range.expand(share.factor);
        addBox({QPointF(1, row - 0.35), QPointF(share.factor, row + 0.35)},
               share.factor >= 1 ? theme().accent : theme().warning);
        addLabel(formatGain(share.factor), {std::max(share.factor, 1.0), row}, Qt::AlignLeft | Qt::AlignVCenter,
                 theme().ink, 6);
    }
    setCategories(yAxis, steps);
    xAxis->setRange(range.lower, range.upper + 0.22 * range.size());
    xAxis->grid()->setVisible(true);
    return !steps.isEmpty();
}

} // namespace heddle::ui
