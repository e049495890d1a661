#pragma once

#include "Plot.h"
#include "core/report/TuneReport.h"

namespace heddle::ui {

/// A bar for each step of the chosen plan, from no gain to its factor.
class GainPlot : public Plot {
    Q_OBJECT

public:
    GainPlot();

    /// Returns whether the site has any gains.
    bool present(const SiteReport& site);
};

} // namespace heddle::ui
