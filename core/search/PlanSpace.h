#pragma once

#include "core/jit/VariantBuilder.h"

namespace heddle {

/// The plans that are offered for one site. A plan is a body, which decides what is compiled, followed by a
/// mapping of threads, which mostly does not.
class PlanSpace {
public:
    /// `allowed` holds the ids of the rewrites to use; empty for all.
    PlanSpace(VariantBuilder& builder, std::vector<std::string> allowed);

    /// The most promising first. The empty body is among them.
    std::vector<Plan> bodies() const;
    /// The most promising first, after the empty mapping.
    std::vector<Plan> mappings() const;
    /// Those that differ from `mapping` only in the block's shape.
    std::vector<Plan> reshapings(const Plan& mapping) const;

    static Plan bodyOf(const Plan& plan);
    static Plan mappingOf(const Plan& plan);
    static Plan joined(Plan body, const Plan& mapping);

private:
    /// `plan` followed by each setting of `rewrite`; none if that is refused.
    std::vector<Plan> extended(const Plan& plan, const Rewrite& rewrite) const;

    VariantBuilder& m_builder;
    std::vector<std::string> m_allowed;
};

} // namespace heddle
