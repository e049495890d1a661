#include "UsableRewrites.h"

#include <algorithm>
#include <fmt/format.h>

namespace heddle {

Status checkReordering(const Rewrite& rewrite, bool mayReorder)
{
    if (rewrite.reorders && !mayReorder)
        return Error{fmt::format("'{}' reorders floating-point arithmetic, so it needs --reorder", rewrite.id)};
    return Done{};
}

Result<std::vector<const Rewrite*>> usableRewrites(const std::vector<std::string>& onlyIds, bool mayReorder)
{
    for (const std::string& id : onlyIds) {
        const Result<const Rewrite*> rewrite = findRewrite(id);
        if (const Status allowed = rewrite ? checkReordering(**rewrite, mayReorder) : rewrite.error(); !allowed)
            return allowed.error();
    }
    std::vector<const Rewrite*> rewrites = allRewrites();
    std::erase_if(rewrites, [&](const Rewrite* rewrite) {
        return onlyIds.empty() ? !checkReordering(*rewrite, mayReorder) : !std::ranges::contains(onlyIds, rewrite->id);
    });
    return rewrites;
}

} // namespace heddle
