#pragma once

#include "Draft.h"

namespace heddle {

/// The places in the main file that an export edits for one launch site.
struct SiteText {
    SourceRange opening; ///< `<<<`
    SourceRange closing; ///< `>>>(`
    SourceRange parameters; ///< the kernel's, without the parentheses
    std::optional<int> prototypeAt; ///< where the launcher must be declared, if the site precedes the kernel
};

/// Refuses a site or kernel whose text an export could not edit or copy safely.
Refusable<SiteText> readSiteText(const Program& program, const LaunchSite& site);

} // namespace heddle
