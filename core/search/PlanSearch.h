#pragma once

#include "Exploration.h"
#include "Finals.h"

namespace heddle {

/// The whole search of one site, from the seeds to the winner's shares. It knows the world only through the rig.
class PlanSearch {
public:
    /// Starts building, so call it before the rig is ready to measure.
    PlanSearch(Rig& rig, PlanSpace& space, double budgetSeconds);

    /// Fills the report's variants, plan and shares, and adds to its notes. Gives nothing if the original wins.
    /// `measured` sees each variant as it is put into the report.
    std::optional<Winner> run(double floorMs, int siteIndex, SiteReport& report,
                              const std::function<void(const VariantResult&)>& measured);
    /// What counts against the budget: not the original's runs, the finals or the shares.
    double spentSeconds() const { return m_exploration.spentSeconds(); }

private:
    Rig& m_rig;
    PlanSpace& m_space;
    double m_budgetSeconds;
    Exploration m_exploration;
};

} // namespace heddle
