#pragma once

#include "core/jit/VariantBuilder.h"

namespace heddle {

/// The plans that are offered for one site.
class PlanSpace {
public:
    /// `allowed` holds the ids of the rewrites to use; empty for all.
    PlanSpace(VariantBuilder& builder, std::vector<std::string> allowed);

    /// Whole plans to start from, since the steps of a good plan often gain nothing one by one.
    std::vector<Plan> seeds();
    /// The plans that differ from `plan` in one rewrite, the most promising first.
    std::vector<Plan> neighbours(const Plan& plan);
    /// Those of them that leave a rewrite out.
    std::vector<Plan> simplifications(const Plan& plan);

    /// The rewrites that decide what each thread does. Plans that share them respond alike to the others.
    static std::string structureOf(const Plan& plan);

private:
    /// What `rewrite` offers after the steps of `plan` that come before it.
    const std::vector<std::string>& settingsOf(const Plan& plan, const Rewrite& rewrite);
    /// `plan` with another setting for `rewrite`, or none. A later step that no longer fits takes its first setting.
    Plan with(const Plan& plan, const Rewrite& rewrite, const std::optional<std::string>& setting);
    /// Each plan as it is, and with each of the first `count` settings of `rewrite`.
    std::vector<Plan> branched(const std::vector<Plan>& plans, const Rewrite& rewrite, size_t count);

    VariantBuilder& m_builder;
    std::vector<std::string> m_allowed;
    std::map<std::pair<std::string, const Rewrite*>, std::vector<std::string>> m_settings;
};

} // namespace heddle
