#include "RooflinePane.h"

#include "core/report/AnalysisWords.h"
#include "ui/plots/RooflinePlot.h"
#include "ui/state/Measurements.h"
#include "ui/widgets/Layouts.h"
#include "ui/widgets/PlainText.h"

namespace heddle::ui {

RooflinePane::RooflinePane(Measurements* measurements)
    : m_measurements(measurements)
    , m_plot(new RooflinePlot)
    , m_caption(newDimLabel("rooflineCaption", nullptr))
{
    filled(content(), newColumn({{m_plot, 1}, m_caption}), 6);
    connect(measurements, &Measurements::resultsChanged, this, &Pane::invalidate);
}

QWidget* RooflinePane::figure() const
{
    return m_plot;
}

void RooflinePane::refresh()
{
    const Results& results = *m_measurements->results();
    const SavedReport& report = results.report();
    const SiteProfile* profiled = results.profiledSite();
    const SiteReport* site = results.site();
    QString caption;
    if (profiled && !profiled->variants.empty()
        && m_plot->present(rooflineChartOf(*profiled, report.profile->ceilings), profiled->variants.back().plan)) {
        caption = tr("%1: times, flops, bytes and roofs are all measured on %2.")
                      .arg(fromSource(profiled->kernel), fromSource(report.profile->device));
    } else if (site && m_plot->present(rooflineChartOf(*site), site->plan)) {
        caption = tr("%1: times are measured on %2. Flops and bytes are the least that the source needs, predicted; "
                     "Profile counts them.")
                      .arg(fromSource(site->kernel), fromSource(report.device()));
    }
    m_caption->setText(m_measurements->withOutdatedNote(caption));
    if (!caption.isEmpty())
        setPlaceholder({});
    else if (results.isComplete())
        setPlaceholder(
            tr("The flops and bytes of this launch are not known. Profile counts them, where counters can be read."));
    else
        setPlaceholder(tr("After Tune or Profile, the original and its variants stand here under the device's roof."));
}

} // namespace heddle::ui
