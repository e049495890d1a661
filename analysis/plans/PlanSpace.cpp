#include "PlanSpace.h"

#include "analysis/support/Parallel.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace heddle {

namespace {

constexpr size_t maxStructuralPlans = 40;
constexpr size_t polishedStructures = 6;
constexpr size_t maxPolishedSettings = 16;

/// Each plan once: the best of each structure, then the second best of each, and so on. A plan that the model cannot
/// tell from a shorter one waits a turn, so that rewrites which it does not know cannot crowd out the others.
std::vector<PredictedPlan> takingTurns(std::vector<PredictedPlan> plans)
{
    std::ranges::stable_sort(plans, {}, [](const PredictedPlan& one) { return std::pair(one.ms, one.plan.size()); });
    std::set<std::string> seen;
    std::set<double> times;
    std::map<std::string, size_t> counts;
    std::multimap<size_t, PredictedPlan> byTurn;
    for (PredictedPlan& one : plans) {
        if (!seen.insert(toString(one.plan)).second)
            continue;
        const size_t turn = counts[structureOf(one.plan)]++ + (times.insert(one.ms).second ? 0 : 1);
        byTurn.emplace(turn, std::move(one));
    }
    plans.clear();
    for (auto& [turn, one] : byTurn)
        plans.push_back(std::move(one));
    return plans;
}

/// Keeps the plans from doubling with each rewrite. Whatever the predictions, each rewrite keeps its best plan, its
/// shortest, and the best without it.
std::vector<PredictedPlan> thinned(std::vector<PredictedPlan> plans, const std::vector<const Rewrite*>& rewrites)
{
    plans = takingTurns(std::move(plans));
    std::set<size_t> kept{size_t(
        std::ranges::min_element(plans, {}, [](const PredictedPlan& one) { return one.plan.size(); }) - plans.begin())};
    for (const Rewrite* rewrite : rewrites) {
        const auto lacks = [&](const PredictedPlan& one) { return !uses(one.plan, *rewrite); };
        const auto lengthWith = [&](const PredictedPlan& one) { return std::pair(lacks(one), one.plan.size()); };
        for (const auto plan : {std::ranges::min_element(plans, {}, lacks), std::ranges::max_element(plans, {}, lacks),
                                std::ranges::min_element(plans, {}, lengthWith)})
            kept.insert(size_t(plan - plans.begin()));
    }
    for (size_t index = 0; index < plans.size() && kept.size() < maxStructuralPlans; ++index)
        kept.insert(index);
    std::vector<PredictedPlan> result;
    std::ranges::transform(kept, std::back_inserter(result), [&](size_t index) { return plans[index]; });
    return result;
}

void append(std::vector<PredictedPlan>& plans, const std::vector<PredictedPlan>& more)
{
    plans.insert(plans.end(), more.begin(), more.end());
}

} // namespace

std::string structureOf(const Plan& plan)
{
    std::string structure;
    for (const Step& step : plan) {
        if (step.rewrite->role == Rewrite::Role::Structural)
            structure.append(step.rewrite->id).append(",");
    }
    return structure;
}

bool uses(const Plan& plan, const Rewrite& rewrite)
{
    return std::ranges::contains(plan, &rewrite, &Step::rewrite);
}

PlanSpace::PlanSpace(Drafts& drafts, CostModel& model, std::vector<const Rewrite*> rewrites)
    : m_drafts(drafts)
    , m_model(model)
    , m_rewrites(std::move(rewrites))
{
}

PredictedPlan PlanSpace::predicted(const Plan& plan)
{
    return {plan, m_predictions.get(toString(plan), [&] {
                const Refusable<Draft>& draft = m_drafts.of(plan);
                return draft ? m_model.predictMs(*draft) : std::numeric_limits<double>::infinity();
            })};
}

std::vector<PredictedPlan> PlanSpace::predicted(const std::vector<Change>& changes)
{
    std::vector<PredictedPlan> plans(changes.size());
    forEachInParallel(changes.size(), [&](size_t index) {
        plans[index] = predicted(with(changes[index].plan, *changes[index].rewrite, changes[index].setting));
    });
    return plans;
}

const Offer& PlanSpace::offerFor(const Plan& plan, const Rewrite& rewrite)
{
    const auto place = std::ranges::find(m_rewrites, &rewrite);
    Plan before = plan;
    std::erase_if(before, [&](const Step& step) { return std::ranges::find(m_rewrites, step.rewrite) >= place; });
    return m_offers.get({toString(before), &rewrite}, [&] {
        const Refusable<Draft>& draft = m_drafts.of(before);
        const Refusable<Offer> offer = draft && place != m_rewrites.end() ? offerOf(rewrite, *draft) : Refusal{};
        return offer ? *offer : Offer{.settings = {}};
    });
}

Plan PlanSpace::with(const Plan& plan, const Rewrite& rewrite, const std::optional<std::string>& setting)
{
    Plan result;
    for (const Rewrite* each : m_rewrites) {
        const auto step = std::ranges::find(plan, each, &Step::rewrite);
        const std::optional<std::string> wanted = each == &rewrite ? setting
            : step == plan.end()                                   ? std::nullopt
                                                                   : std::optional(step->setting);
        if (!wanted)
            continue;
        if (const std::vector<std::string>& settings = offerFor(result, *each).settings; !settings.empty())
            result.push_back({each, std::ranges::contains(settings, *wanted) ? *wanted : settings.front()});
    }
    return result;
}

std::vector<PredictedPlan> PlanSpace::structures()
{
    Plan enabling;
    for (const Rewrite* rewrite : m_rewrites) {
        if (rewrite->role == Rewrite::Role::Enabling)
            enabling = with(enabling, *rewrite, "");
    }
    std::vector<PredictedPlan> plans{predicted(enabling)};
    for (const Rewrite* rewrite : m_rewrites) {
        if (rewrite->role != Rewrite::Role::Structural)
            continue;
        std::vector<Change> changes;
        for (const PredictedPlan& one : plans) {
            const std::vector<std::string>& settings = offerFor(one.plan, *rewrite).settings;
            for (size_t index = 0; index < std::min(rewrite->seedCount, settings.size()); ++index)
                changes.push_back({one.plan, rewrite, settings[index]});
        }
        append(plans, predicted(changes));
        plans = thinned(std::move(plans), m_rewrites);
    }
    return plans;
}

std::vector<PredictedPlan> PlanSpace::seeds(const IsLate& isLate)
{
    std::vector<Change> changes;
    for (const PredictedPlan& structure : structures())
        changes.push_back({structure.plan, &launchShape, ""});
    std::vector<PredictedPlan> plans = takingTurns(predicted(changes));

    // The best structures get the settings that the model likes. So does one whose first settings do not suit.
    std::vector<PredictedPlan> refined;
    std::set<std::string> seen;
    changes.clear();
    for (const PredictedPlan& one : plans) {
        if (seen.insert(structureOf(one.plan)).second && (seen.size() <= polishedStructures || std::isinf(one.ms)))
            refined.push_back(one);
        if (std::ranges::contains(offerFor(one.plan, unrollLoops).settings, "fixed"))
            changes.push_back({one.plan, &unrollLoops, "fixed"});
    }
    forEachInParallel(refined.size(), [&](size_t index) { refined[index] = polished(refined[index].plan, isLate); });
    append(plans, refined);
    append(plans, predicted(changes));
    plans = takingTurns(std::move(plans));

    // Single steps are what is left if an enabling rewrite turns out to be wrong or slow.
    changes.clear();
    for (const Rewrite* rewrite : m_rewrites)
        changes.push_back({{}, rewrite, ""});
    append(plans, predicted(changes));
    seen = {""};
    std::erase_if(
        plans, [&](const PredictedPlan& one) { return std::isinf(one.ms) || !seen.insert(toString(one.plan)).second; });
    return plans;
}

PredictedPlan PlanSpace::polished(const Plan& plan, const IsLate& isLate)
{
    PredictedPlan best = predicted(plan);
    for (const Rewrite* rewrite : m_rewrites) {
        if (isLate() || (rewrite->role != Rewrite::Role::Tuning && !uses(best.plan, *rewrite)))
            continue;
        const std::vector<std::string>& settings = offerFor(best.plan, *rewrite).settings;
        std::vector<Change> changes;
        for (size_t index = 0; index < std::min(maxPolishedSettings, settings.size()); ++index)
            changes.push_back({best.plan, rewrite, settings[index]});
        for (const PredictedPlan& one : predicted(changes)) {
            if (one.ms < best.ms * (1 - tellingPredictedShare) && structureOf(one.plan) == structureOf(plan))
                best = one;
        }
    }
    return best;
}

std::vector<std::vector<PredictedPlan>> PlanSpace::neighbours(const Plan& plan)
{
    std::vector<Change> changes;
    for (const Rewrite* rewrite : m_rewrites) {
        changes.push_back({plan, rewrite, std::nullopt});
        for (const std::string& setting : offerFor(plan, *rewrite).settings)
            changes.push_back({plan, rewrite, setting});
    }
    const std::vector<PredictedPlan> plans = predicted(changes);
    std::vector<std::vector<PredictedPlan>> lists;
    for (size_t index = 0; index < plans.size(); ++index) {
        if (!changes[index].setting)
            lists.emplace_back();
        if (plans[index].plan != plan && !std::isinf(plans[index].ms))
            lists.back().push_back(plans[index]);
    }
    return lists;
}

} // namespace heddle
