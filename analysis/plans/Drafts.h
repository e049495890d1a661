#pragma once

#include "analysis/rewrites/Plan.h"
#include "analysis/support/Memo.h"

namespace heddle {

/// The drafts of one site. Plans that begin alike share the work, and any thread may ask.
class Drafts {
public:
    explicit Drafts(Draft original);

    /// Its facts() are up to date, so reading it changes nothing.
    const Refusable<Draft>& of(const Plan& plan);

private:
    Draft m_original;
    Memo<std::string, Refusable<Draft>> m_drafts;
};

} // namespace heddle
