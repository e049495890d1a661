#include "PlanSpace.h"

#include <algorithm>

namespace heddle {

namespace {

bool isMapping(const Step& step)
{
    return step.rewrite == &axisOrder || step.rewrite == &launchShape;
}

bool uses(const Plan& plan, const Rewrite& rewrite)
{
    return std::ranges::count(plan, &rewrite, &Step::rewrite) > 0;
}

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

std::vector<Plan> PlanSpace::extended(const Plan& plan, const Rewrite& rewrite) const
{
    const Refusable<Draft>& draft = m_builder.draftOf(plan);
    if (!draft || (!m_allowed.empty() && std::ranges::count(m_allowed, rewrite.id) == 0))
        return {};
    std::vector<Plan> plans;
    const Refusable<Offer> offer = offerOf(rewrite, *draft);
    for (const std::string& setting : offer ? offer->settings : std::vector<std::string>())
        plans.push_back(joined(plan, {{&rewrite, setting}}));
    return plans;
}

std::vector<Plan> PlanSpace::bodies() const
{
    std::vector<Plan> placements{{}};
    for (const Rewrite* rewrite : {&restrictPointers, &registerAccumulators, &readOnlyLoads}) {
        for (const Plan& plan : std::vector(placements)) {
            // Restricted pointers already load through the read-only cache.
            if (rewrite != &readOnlyLoads || !uses(plan, restrictPointers))
                std::ranges::copy(extended(plan, *rewrite), std::back_inserter(placements));
        }
    }
    std::ranges::stable_sort(placements, std::greater(), [](const Plan& plan) {
        return std::pair(uses(plan, registerAccumulators), uses(plan, restrictPointers));
    });
    std::vector<std::vector<Plan>> lists;
    for (const Plan& placement : placements) {
        std::vector<Plan>& list = lists.emplace_back(extended(placement, unrollLoops));
        list.insert(list.begin(), placement);
    }
    return interleaved(lists);
}

std::vector<Plan> PlanSpace::mappings() const
{
    std::vector<std::vector<Plan>> lists{{Plan()}, extended({}, launchShape)};
    for (const Plan& order : extended({}, axisOrder)) {
        const std::vector<Plan> shaped = extended(order, launchShape);
        lists.push_back(shaped.empty() ? std::vector<Plan>{order} : shaped);
    }
    return interleaved(lists);
}

std::vector<Plan> PlanSpace::reshapings(const Plan& mapping) const
{
    Plan order = mapping;
    std::erase_if(order, [](const Step& step) { return step.rewrite == &launchShape; });
    return extended(order, launchShape);
}

Plan PlanSpace::bodyOf(const Plan& plan)
{
    return {plan.begin(), std::ranges::find_if(plan, isMapping)};
}

Plan PlanSpace::mappingOf(const Plan& plan)
{
    return {std::ranges::find_if(plan, isMapping), plan.end()};
}

Plan PlanSpace::joined(Plan body, const Plan& mapping)
{
    body.insert(body.end(), mapping.begin(), mapping.end());
    return body;
}

} // namespace heddle
