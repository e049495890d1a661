#pragma once

#include "Drafts.h"
#include "analysis/cost/CostModel.h"

namespace heddle {

struct PredictedPlan {
    Plan plan;
    double ms = 0; ///< infinite if the plan is refused, or not worth compiling
};

/// The plans that are offered for one site, and how the cost model orders them. Drafts are made on all cores.
class PlanSpace {
public:
    /// Tells the space to stop refining. Any thread may call it.
    using IsLate = std::function<bool()>;

    /// `rewrites` are in the order in which plans apply them.
    PlanSpace(Drafts& drafts, CostModel& model, std::vector<const Rewrite*> rewrites);

    PredictedPlan predicted(const Plan& plan);

    /// Whole plans to start from, since the steps of a good plan often gain nothing one by one. The best of each
    /// structure come first. Every structural rewrite that is offered is in some, whatever the model thinks of it.
    std::vector<PredictedPlan> seeds(const IsLate& isLate);
    /// For each rewrite, the plans that differ from `plan` in that one: without it, then in the order of its offer.
    std::vector<std::vector<PredictedPlan>> neighbours(const Plan& plan);
    /// `plan` with the settings and tuning steps that are predicted to be best, one rewrite after another.
    PredictedPlan polished(const Plan& plan, const IsLate& isLate);
    /// `plan` with another setting for `rewrite`, or none. A later step that no longer fits takes its first setting.
    Plan with(const Plan& plan, const Rewrite& rewrite, const std::optional<std::string>& setting);
    /// What `rewrite` offers after the steps of `plan` that come before it. A refusal has no settings.
    const Offer& offerFor(const Plan& plan, const Rewrite& rewrite);

    const std::vector<const Rewrite*>& rewrites() const { return m_rewrites; }

private:
    struct Change {
        Plan plan;
        const Rewrite* rewrite = nullptr;
        std::optional<std::string> setting;
    };

    std::vector<PredictedPlan> predicted(const std::vector<Change>& changes);
    /// The enabling rewrites, with and without each structural one.
    std::vector<PredictedPlan> structures();

    Drafts& m_drafts;
    CostModel& m_model;
    std::vector<const Rewrite*> m_rewrites;
    Memo<std::pair<std::string, const Rewrite*>, Offer> m_offers;
    Memo<std::string, double> m_predictions;
};

/// The rewrites that decide what each thread does. Plans that share them respond alike to the others.
std::string structureOf(const Plan& plan);
bool uses(const Plan& plan, const Rewrite& rewrite);

/// Smaller differences between predictions say nothing.
constexpr double tellingPredictedShare = 0.03;

} // namespace heddle
