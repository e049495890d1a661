#include "PlanSearch.h"

#include "Shares.h"

#include <algorithm>

namespace heddle {

namespace {

// The finals may take this share of the budget on top of it; simpler plans and the shares half as much each.
constexpr double finalsShare = 0.3;
constexpr double minFinalsSeconds = 2;

} // namespace

PlanSearch::PlanSearch(Rig& rig, PlanSpace& space, double budgetSeconds)
    : m_rig(rig)
    , m_space(space)
    , m_budgetSeconds(budgetSeconds)
    , m_exploration(rig, space, budgetSeconds)
{
}

std::optional<Winner> PlanSearch::run(double floorMs, int siteIndex, SiteReport& report,
                                      const std::function<void(const VariantResult&)>& measured)
{
    Standings standings(m_rig, [&](VariantResult result) {
        if (m_rig.isCancelled())
            return;
        result.site = siteIndex;
        result.kernel = report.kernel;
        measured(result);
        const auto earlier = std::ranges::find(report.variants, result.plan, &VariantResult::plan);
        (earlier == report.variants.end() ? report.variants.emplace_back() : *earlier) = std::move(result);
    });
    if (const Status started = standings.start(); !started) {
        report.notes.push_back("not tuned: " + started.error().message);
        return std::nullopt;
    }
    const Exploration::Ending ending = m_exploration.run(standings, floorMs);
    if (ending == Exploration::Ending::Cancelled)
        return std::nullopt;
    if (ending == Exploration::Ending::Roofline)
        report.notes.emplace_back(
            "the search ended early: the kernel's predicted traffic takes nearly all of its time");
    if (standings.triedCount() == 0)
        report.notes.emplace_back("not tuned: no plan's guards hold for the captured launch; its pointers may share "
                                  "an allocation, or its threads race on an axis that it ignores");

    const double finalsSeconds = std::max(m_budgetSeconds * finalsShare, minFinalsSeconds);
    // What the shares will need is built during the finals.
    requestBeginnings(m_rig, trySimplerPlans(m_rig, m_space, standings, finalsSeconds / 2));
    const Result<std::optional<Winner>> finals = holdFinals(m_rig, standings, finalsSeconds);
    if (!finals)
        report.notes.push_back("the finalists could not be timed: " + finals.error().message);
    if (!finals || !*finals)
        return std::nullopt;
    const Winner& winner = **finals;
    report.plan = toString(winner.plan);
    report.shares = measureShares(m_rig, standings, winner, finalsSeconds / 2);
    return winner;
}

} // namespace heddle
