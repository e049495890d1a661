#include "Drafts.h"

namespace heddle {

Drafts::Drafts(Draft original)
    : m_original(std::move(original))
{
}

const Refusable<Draft>& Drafts::of(const Plan& plan)
{
    const auto make = [&]() -> Refusable<Draft> {
        if (plan.empty())
            return m_original;
        const Refusable<Draft>& before = of({plan.begin(), plan.end() - 1});
        return before ? applyStep(*before, plan.back()) : before;
    };
    return m_drafts.get(toString(plan), [&] {
        Refusable<Draft> draft = make();
        if (draft)
            draft->facts();
        return draft;
    });
}

} // namespace heddle
