#include "PlanSpace.h"

#include <algorithm>

namespace heddle {

namespace {

/// The first of each list, then the second of each, and so on.
std::vector<Plan> interleaved(const std::vector<std::vector<Plan>>& lists)
{
    std::vector<std::pair<size_t, Plan>> ranked;
    for (const std::vector<Plan>& list : lists) {
        for (size_t rank = 0; rank < list.size(); ++rank)
            ranked.emplace_back(rank, list[rank]);
    }
    std::ranges::stable_sort(ranked, {}, &std::pair<size_t, Plan>::first);
    std::vector<Plan> plans;
    std::ranges::transform(ranked, std::back_inserter(plans), &std::pair<size_t, Plan>::second);
    return plans;
}

} // namespace

PlanSpace::PlanSpace(VariantBuilder& builder, std::vector<std::string> allowed)
    : m_builder(builder)
    , m_allowed(std::move(allowed))
{
}

const std::vector<std::string>& PlanSpace::settingsOf(const Plan& plan, const Rewrite& rewrite)
{
    Plan before = plan;
    std::erase_if(before, [&](const Step& step) {
        return std::ranges::find(allRewrites(), step.rewrite) >= std::ranges::find(allRewrites(), &rewrite);
    });
    const auto [known, isNew] = m_settings.try_emplace({toString(before), &rewrite});
    if (!isNew || (!m_allowed.empty() && std::ranges::count(m_allowed, rewrite.id) == 0))
        return known->second;
    const Refusable<Draft>& draft = m_builder.draftOf(before);
    if (const Refusable<Offer> offer = draft ? offerOf(rewrite, *draft) : draft.error())
        known->second = offer->settings;
    return known->second;
}

Plan PlanSpace::with(const Plan& plan, const Rewrite& rewrite, const std::optional<std::string>& setting)
{
    Plan result;
    for (const Rewrite* each : allRewrites()) {
        const auto step = std::ranges::find(plan, each, &Step::rewrite);
        const std::optional<std::string> wanted = each == &rewrite ? setting
            : step == plan.end()                                   ? std::nullopt
                                                                   : std::optional(step->setting);
        if (!wanted)
            continue;
        if (const std::vector<std::string>& settings = settingsOf(result, *each); !settings.empty())
            result.push_back({each, std::ranges::count(settings, *wanted) > 0 ? *wanted : settings.front()});
    }
    return result;
}

std::vector<Plan> PlanSpace::branched(const std::vector<Plan>& plans, const Rewrite& rewrite, size_t count)
{
    std::vector<Plan> result;
    for (const Plan& plan : plans) {
        result.push_back(plan);
        const std::vector<std::string>& settings = settingsOf(plan, rewrite);
        for (size_t index = 0; index < std::min(count, settings.size()); ++index)
            result.push_back(with(plan, rewrite, settings[index]));
    }
    return result;
}

std::vector<Plan> PlanSpace::seeds()
{
    Plan enabling;
    std::vector<Plan> singles;
    for (const Rewrite* rewrite : allRewrites()) {
        if (rewrite->role == Rewrite::Role::Enabling)
            enabling = with(enabling, *rewrite, "");
        singles.push_back(with({}, *rewrite, ""));
    }
    std::vector<Plan> structures{enabling};
    for (const Rewrite* rewrite : allRewrites()) {
        if (rewrite->role == Rewrite::Role::Structural)
            structures = branched(structures, *rewrite, rewrite->seedCount);
    }
    std::vector<Plan> plans;
    plans.reserve(structures.size());
    for (const Plan& structure : structures)
        plans.push_back(with(structure, launchShape, ""));
    plans.push_back(with(plans.front(), unrollLoops, ""));
    for (const Plan& plan : std::vector(plans)) {
        if (std::ranges::count(settingsOf(plan, unrollLoops), "fixed") > 0)
            plans.push_back(with(plan, unrollLoops, "fixed"));
    }
    plans.insert(plans.end(), singles.begin(), singles.end());
    return plans;
}

std::vector<Plan> PlanSpace::neighbours(const Plan& plan)
{
    std::vector<std::vector<Plan>> lists{simplifications(plan)};
    for (const Rewrite* rewrite : allRewrites()) {
        std::vector<Plan>& list = lists.emplace_back();
        for (const std::string& setting : settingsOf(plan, *rewrite))
            list.push_back(with(plan, *rewrite, setting));
    }
    return interleaved(lists);
}

std::vector<Plan> PlanSpace::simplifications(const Plan& plan)
{
    std::vector<Plan> plans;
    for (const Step& step : plan)
        plans.push_back(with(plan, *step.rewrite, std::nullopt));
    return plans;
}

std::string PlanSpace::structureOf(const Plan& plan)
{
    std::string structure;
    for (const Step& step : plan) {
        if (step.rewrite->role == Rewrite::Role::Structural)
            structure.append(step.rewrite->id).append(",");
    }
    return structure;
}

} // namespace heddle
