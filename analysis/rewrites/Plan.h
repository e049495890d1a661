#pragma once

#include "Rewrite.h"

namespace heddle {

/// Every rewrite, in the order in which plans apply them.
const std::vector<const Rewrite*>& allRewrites();
Result<const Rewrite*> findRewrite(std::string_view id);

struct Step {
    const Rewrite* rewrite = nullptr;
    std::string setting; ///< empty for the most promising one

    bool operator==(const Step&) const = default;
};

/// Rewrites with their settings. The empty plan is the original.
using Plan = std::vector<Step>;

/// `restrict,unroll=4,launch-shape=32x8`
std::string toString(const Plan& plan);
Result<Plan> parsePlan(std::string_view text);

/// What `rewrite` offers for the draft, or why the site or the rewrite rules that out.
Refusable<Offer> offerOf(const Rewrite& rewrite, const Draft& draft);
Refusable<Draft> applyStep(const Draft& draft, const Step& step);
Refusable<Draft> applyPlan(const Program& program, const LaunchSite& site, const Plan& plan);

} // namespace heddle
