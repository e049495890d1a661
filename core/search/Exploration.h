#pragma once

#include "Standings.h"
#include "analysis/plans/PlanSpace.h"

namespace heddle {

/// Chooses which plans to measure, and when to stop. Predictions only order the queue: what was measured decides
/// which plans are built upon. Builds run ahead, so that neither the cores nor the GPU wait for a round to end.
class Exploration {
public:
    enum class Ending : uint8_t { Budget, Roofline, NoMoreGain, NoMorePlans, Cancelled };

    /// Queues the seeds and starts building them. That much of the budget is spent.
    Exploration(Rig& rig, PlanSpace& space, double budgetSeconds);

    /// `floorMs` is the time that the device's memory needs for the first launch; 0 if that is unknown.
    Ending run(Standings& standings, double floorMs);
    double spentSeconds() const { return m_spentSeconds; }

private:
    struct Candidate {
        Plan plan;
        bool isSeed = true;
        std::string parentStructure;
        double parentMs = 0; ///< measured
        double factor = 1; ///< its expected time, relative to its parent's
        double priority = 0; ///< the lowest goes first
        bool isRequested = false;
    };

    void expandNext(const Standings& standings);
    void queueNeighbours(const Contender& parent, const Standings& standings);
    void reorder(const Standings& standings, bool areSeedsFirst);
    void requestAhead(size_t maxBuilding);
    std::vector<Candidate>::iterator firstBuilt();

    Rig& m_rig;
    PlanSpace& m_space;
    double m_budgetSeconds;
    double m_spentSeconds = 0;
    std::vector<Candidate> m_queue;
    std::vector<Plan> m_building;
    std::map<std::string, double> m_expandedMs; ///< by structure, the time of the plan that was last built upon
    size_t m_screenedSinceExpansion = 0;
};

} // namespace heddle
