#include "Overlap.h"

#include "analysis/ir/Build.h"
#include "analysis/ir/HostFlow.h"
#include "analysis/ir/Printer.h"

#include <algorithm>
#include <fmt/format.h>

namespace heddle {

namespace {

const Variable* allocationOf(const Draft& draft, const Root& root)
{
    const std::vector<VariablePtr>& parameters = draft.kernel->parameters;
    const auto index = size_t(std::ranges::find(parameters, root.variable) - parameters.begin());
    return root.variable->type->isPointer() ? ownAllocationOf(*draft.site, draft.site->argument(index)) : nullptr;
}

NodePtr pointerOf(const Root& root)
{
    for (const Field& scalar : scalarsOf(*root.variable->type)) {
        if (scalar.offset == root.memberOffset && scalar.type->isPointer() && !scalar.name.empty())
            return build::member(build::use(root.variable), {scalar.name.substr(1), scalar.offset, scalar.type});
    }
    return build::use(root.variable);
}

} // namespace

std::optional<Refusal> overlapObstacle(const Draft& draft, const KernelFacts& facts)
{
    for (const Cooperation& use : facts.cooperation) {
        if (use.kind == Cooperation::Kind::Unseen)
            return Refusal{use.node->range, use.what + " may touch any memory"};
        if (use.kind == Cooperation::Kind::Volatile || use.kind == Cooperation::Kind::Fence)
            return Refusal{use.node->range, use.what + " shows that threads pass values through memory"};
    }
    for (const Access& access : facts.accesses) {
        if (access.root.kind == Root::Kind::Unknown)
            return Refusal{access.node->range, fmt::format("where '{}' points is not known", describe(access.node))};
        if (access.root.kind != Root::Kind::Global)
            continue;
        for (const Root& root : facts.argumentRoots()) {
            if ((access.writes() || facts.isWritten(root)) && !allocationOf(draft, root))
                return Refusal{access.node->range,
                               fmt::format("'{}' might point into '{}'", root.name, access.root.name)};
        }
    }
    return std::nullopt;
}

void requireNoOverlap(Draft& draft, const KernelFacts& facts)
{
    std::vector<Root> roots = facts.argumentRoots();
    std::ranges::stable_sort(roots, {}, [&](const Root& root) { return std::pair(!facts.isWritten(root), root.name); });
    const auto writtenCount =
        size_t(std::ranges::count_if(roots, [&](const Root& root) { return facts.isWritten(root); }));

    bool isProved = true;
    for (size_t written = 0; written < writtenCount; ++written) {
        const Variable* own = allocationOf(draft, roots[written]);
        for (size_t other = written + 1; other < roots.size(); ++other) {
            const Variable* others = allocationOf(draft, roots[other]);
            isProved = isProved && own && others && own != others;
        }
    }
    if (isProved)
        return;
    std::vector<NodePtr> pointers;
    std::ranges::transform(roots, std::back_inserter(pointers), pointerOf);
    draft.require(build::call(std::string(separateAllocations), types::boolean(),
                              {build::literal(int64_t(writtenCount)), build::aggregate(nullptr, pointers)}));
}

std::string separateAllocationsSource(const std::string& name)
{
    return replacedAll(R"(// Whether each of the first `writtenCount` pointers has its allocation to itself.
template <int pointerCount>
static bool NAME(int writtenCount, const void *const (&pointers)[pointerCount])
{
    typedef int (*RangeQuery)(unsigned long long *, size_t *, unsigned long long);
    static const RangeQuery queryRange = [] {
        void *entry = nullptr;
        cudaGetDriverEntryPointByVersion("cuMemGetAddressRange", &entry, 12000, cudaEnableDefault);
        return (RangeQuery)entry;
    }();
    unsigned long long bases[pointerCount] = {};
    for (int next = 0; next < pointerCount; next++) {
        if (!pointers[next])
            continue;
        if (!queryRange || queryRange(&bases[next], nullptr, (unsigned long long)pointers[next]) != 0)
            return false;
        for (int earlier = 0; earlier < next && earlier < writtenCount; earlier++)
            if (bases[earlier] == bases[next])
                return false;
    }
    return true;
})",
                       "NAME", name);
}

} // namespace heddle
