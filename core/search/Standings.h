#pragma once

#include "Rig.h"

#include <functional>

namespace heddle {

/// A first run this much slower than the best is not timed again.
constexpr double clearLossFactor = 1.25;

/// A plan that gave the original's results on the first launch.
struct Contender {
    Plan plan;
    Build build;
    std::vector<double> samplesMs;
    double ms = 0;
    bool passedPerturbed = false;
};

/// Screens plans on the first launch, as cheaply as their speed allows, and keeps what came of each.
class Standings {
public:
    using Record = std::function<void(VariantResult)>;

    Standings(Rig& rig, Record record);

    /// Times the original. Nothing else may be called unless this succeeds.
    Status start();
    /// Does nothing for a plan that was tried before.
    void screen(const Plan& plan);
    void reject(const Plan& plan, const Rejection& rejection, bool isFinalist);
    void record(const Contender& contender, Verdict verdict, bool isFinalist) const;

    /// The fastest first. The original is always among them.
    const std::vector<Contender>& contenders() const { return m_contenders; }
    const Contender& leader() const { return m_contenders.front(); }
    /// Null unless the plan is a contender.
    const Contender* find(const Plan& plan) const;
    bool wasTried(const Plan& plan) const { return m_tried.contains(toString(plan)); }
    /// Not counting the original.
    size_t triedCount() const { return m_tried.size() - 1; }

private:
    Result<Contender, Rejection> measure(const Plan& plan, const Build& build);

    Rig& m_rig;
    Record m_record;
    std::vector<Contender> m_contenders;
    std::set<std::string> m_tried;
    std::map<std::string, Result<Contender, Rejection>> m_byIdentity;
};

} // namespace heddle
