#include "Exploration.h"

#include "core/measure/Statistics.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace heddle {

namespace {

// Shares of the budget: for refining seeds with the model, and for measuring seeds ahead of everything else.
constexpr double refiningShare = 0.15;
constexpr double seedShare = 0.5;

// In builds for each core. The cores never run dry, and little is wasted when a new leader changes the queue.
constexpr double buildsAhead = 1.5;
constexpr size_t buildsAtStart = 4;
constexpr size_t queueLookedAt = 6;

// A structure this far behind may still overtake once it is tuned.
constexpr double untunedStructureFactor = 2.5;
constexpr size_t maxStructures = 6;
// How much of a parent's measured lag, and of a predicted ratio, counts against a candidate.
constexpr double lagExponent = 0.3;
constexpr double predictionExponent = 0.5;
constexpr double maxPredictedRatio = 4;
constexpr double penaltyPerRankDoubling = 0.08;
constexpr double stalePenalty = 1.3;
constexpr double lateSeedPriority = 1.05;

constexpr size_t patience = 100; // plans measured since the last one that was worth building upon
// A plain copy reaches about 91% of the nominal bandwidth.
constexpr double reachableShareOfPeak = 0.9;
constexpr size_t minTriedAtRoofline = 12;

/// A time below the floor shows that the floor is wrong.
bool isAtRoofline(const Standings& standings, double floorMs)
{
    const double ms = standings.leader().ms;
    return ms >= floorMs && ms * reachableShareOfPeak <= floorMs && standings.triedCount() >= minTriedAtRoofline;
}

} // namespace

Exploration::Exploration(Rig& rig, PlanSpace& space, double budgetSeconds)
    : m_rig(rig)
    , m_space(space)
    , m_budgetSeconds(budgetSeconds)
{
    const double start = rig.nowSeconds();
    const auto isLate = [&] { return rig.isCancelled() || rig.nowSeconds() > start + budgetSeconds * refiningShare; };
    for (PredictedPlan& seed : space.seeds(isLate))
        m_queue.push_back({std::move(seed.plan)});
    requestAhead(buildsAtStart * rig.cores());
    m_spentSeconds = rig.nowSeconds() - start;
}

Exploration::Ending Exploration::run(Standings& standings, double floorMs)
{
    const double start = m_rig.nowSeconds() - m_spentSeconds;
    const auto maxBuilding = size_t(std::ceil(buildsAhead * double(m_rig.cores())));
    while (!m_rig.isCancelled()) {
        m_spentSeconds = m_rig.nowSeconds() - start;
        // However small the budget, one plan gets its turn.
        if (m_spentSeconds + standings.leader().ms / 1000 > m_budgetSeconds && standings.triedCount() > 0)
            return Ending::Budget;
        if (isAtRoofline(standings, floorMs))
            return Ending::Roofline;

        // Seeds that are ready go first, since one of them may be the better plan to build upon.
        const bool areSeedsFirst = m_spentSeconds < m_budgetSeconds * seedShare;
        const bool seedsWait = areSeedsFirst && std::ranges::any_of(m_queue, [&](const Candidate& one) {
                                   return one.isSeed && (!one.isRequested || m_rig.isBuilt(one.plan));
                               });
        const bool hasNews =
            standings.triedCount() > 0 && (m_expandedMs.empty() || m_screenedSinceExpansion > m_rig.cores() / 4);
        if (m_queue.empty() || (!seedsWait && hasNews))
            expandNext(standings);
        if (m_queue.empty())
            return Ending::NoMorePlans;
        if (m_screenedSinceExpansion >= patience)
            return Ending::NoMoreGain;
        reorder(standings, areSeedsFirst);
        requestAhead(maxBuilding);

        // A long launch costs more than waiting for the best candidate's build.
        const auto next = firstBuilt();
        if (next == m_queue.end() || (next != m_queue.begin() && standings.leader().ms > longLaunchMs)) {
            if (!m_building.empty())
                m_rig.waitBriefly(m_building.front());
            continue;
        }
        const Candidate candidate = std::move(*next);
        m_queue.erase(next);
        if (m_rig.admits(candidate.plan))
            standings.screen(candidate.plan);
        m_screenedSinceExpansion += candidate.isSeed ? 0 : 1;
    }
    return Ending::Cancelled;
}

std::vector<Exploration::Candidate>::iterator Exploration::firstBuilt()
{
    return std::ranges::find_if(m_queue,
                                [&](const Candidate& one) { return one.isRequested && m_rig.isBuilt(one.plan); });
}

/// Builds on the fastest plan; else on the fastest of another structure that is not far behind.
void Exploration::expandNext(const Standings& standings)
{
    std::set<std::string> structures;
    for (const Contender& contender : standings.contenders()) {
        const std::string structure = structureOf(contender.plan);
        if (!structures.insert(structure).second)
            continue;
        if (structures.size() > maxStructures || contender.ms > standings.leader().ms * untunedStructureFactor)
            return;
        // A gain within the noise is no reason for another round.
        const auto last = m_expandedMs.find(structure);
        if (last != m_expandedMs.end()
            && (contender.ms >= last->second * (1 - noticeableShare)
                || contender.ms > standings.leader().ms * clearLossFactor))
            continue;
        m_expandedMs[structure] = contender.ms;
        m_screenedSinceExpansion = 0;
        queueNeighbours(contender, standings);
        if (!m_queue.empty())
            return;
    }
}

void Exploration::queueNeighbours(const Contender& parent, const Standings& standings)
{
    const std::string structure = structureOf(parent.plan);
    // The new parent's neighbours make the same changes as its forerunner's.
    const auto isStale = [&](const Candidate& one) { return !one.isSeed && one.parentStructure == structure; };
    std::erase_if(m_queue, [&](const Candidate& one) { return isStale(one) && !one.isRequested; });
    for (Candidate& one : m_queue)
        one.factor *= isStale(one) ? stalePenalty : 1;

    const double parentPredictedMs = m_space.predicted(parent.plan).ms;
    for (std::vector<PredictedPlan>& list : m_space.neighbours(parent.plan)) {
        std::erase_if(list, [&](const PredictedPlan& one) { return standings.wasTried(one.plan); });
        const Plan firstOffered = list.empty() ? Plan() : list.front().plan;
        std::ranges::stable_sort(list, {}, &PredictedPlan::ms);
        for (size_t rank = 0; rank < list.size(); ++rank) {
            const Plan& plan = list[rank].plan;
            const double ratio =
                std::clamp(list[rank].ms / parentPredictedMs, 1 / maxPredictedRatio, maxPredictedRatio);
            double factor = std::pow(ratio, predictionExponent) * (1 + penaltyPerRankDoubling * std::log2(1 + rank));
            // Each rewrite gets an early turn or two, whatever the model thinks of it.
            if (rank == 0 || plan == firstOffered)
                factor = std::min(factor, 1.0);
            const auto queued = std::ranges::find(m_queue, plan, &Candidate::plan);
            if (queued == m_queue.end())
                m_queue.push_back({plan, false, structure, parent.ms, factor});
            else if (!queued->isSeed && parent.ms <= queued->parentMs)
                *queued = {plan, false, structure, parent.ms, factor, 0, queued->isRequested};
        }
    }
}

void Exploration::reorder(const Standings& standings, bool areSeedsFirst)
{
    for (Candidate& one : m_queue) {
        one.priority = !one.isSeed ? std::pow(one.parentMs / standings.leader().ms, lagExponent) * one.factor
            : areSeedsFirst        ? 0
                                   : lateSeedPriority;
    }
    std::ranges::stable_sort(m_queue, {}, &Candidate::priority);
}

void Exploration::requestAhead(size_t maxBuilding)
{
    std::erase_if(m_building, [&](const Plan& plan) { return m_rig.isBuilt(plan); });
    for (size_t index = 0;
         index < std::min(m_queue.size(), queueLookedAt * m_rig.cores()) && m_building.size() < maxBuilding;) {
        Candidate& candidate = m_queue[index];
        if (!candidate.isRequested && !m_rig.admits(candidate.plan)) {
            m_queue.erase(m_queue.begin() + ptrdiff_t(index));
            continue;
        }
        ++index;
        if (std::exchange(candidate.isRequested, true))
            continue;
        m_rig.request(candidate.plan);
        if (!m_rig.isBuilt(candidate.plan))
            m_building.push_back(candidate.plan);
    }
}

} // namespace heddle
