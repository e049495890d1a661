#include "KernelFacts.h"

#include <algorithm>

namespace heddle {

bool Access::isInside(const NodePtr& statement) const
{
    return std::ranges::contains(statements, statement.get());
}

const Cooperation* KernelFacts::find(Cooperation::Kind kind) const
{
    const auto found = std::ranges::find(cooperation, kind, &Cooperation::kind);
    return found == cooperation.end() ? nullptr : &*found;
}

std::vector<Root> KernelFacts::argumentRoots() const
{
    std::vector<Root> roots;
    for (const Access& access : accesses) {
        if (access.root.kind == Root::Kind::Argument && !std::ranges::contains(roots, access.root))
            roots.push_back(access.root);
    }
    return roots;
}

bool KernelFacts::isWritten(const Root& root) const
{
    return std::ranges::any_of(accesses, [&](const Access& access) { return access.writes() && access.root == root; });
}

} // namespace heddle
