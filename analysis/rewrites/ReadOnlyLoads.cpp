// Before:  sum += data.weights[k];
// After:   sum += __ldg(&data.weights[k]);
//
// Loads go through the read-only cache and may pass stores. Unlike __restrict__, this reaches pointers in structs.
// Needs: the kernel never writes that memory, also through no other pointer, proved or guarded.

#include "Overlap.h"
#include "Rewrite.h"
#include "analysis/ir/Build.h"

#include <algorithm>
#include <fmt/format.h>

namespace heddle {

namespace {

using Kind = Node::Kind;

bool hasOverloadFor(const Type& type)
{
    const std::vector<std::string_view> words = wordsIn(type.spelling);
    const std::set<std::string_view> numbers{"char", "short", "int", "long", "float", "double"};
    return type.isArithmetic() && numbers.contains(words.back());
}

/// The load that `node` spells, itself or as a macro.
const Access* loadAt(const NodePtr& node, const std::map<int, const Access*>& loads)
{
    const NodePtr& inner = node->is(Kind::Macro) ? uncast(node) : node;
    const auto found = loads.find(inner->id);
    const bool isSpelled = node->hasText && (inner == node || !inner->hasText);
    return found != loads.end() && isSpelled ? found->second : nullptr;
}

std::map<int, const Access*> candidatesIn(const Draft& draft, const KernelFacts& facts)
{
    std::map<int, const Access*> loads;
    for (const Access& access : facts.accesses) {
        const Node& node = *access.node;
        if (access.root.kind == Root::Kind::Argument && access.function == draft.kernel && !facts.isWritten(access.root)
            && !access.root.variable->type->isRestrict && hasOverloadFor(*access.type)
            && (node.is(Kind::Index) || node.is(Kind::Member) || node.is(Kind::Unary)))
            loads.emplace(node.id, &access);
    }
    return loads;
}

Refusable<Offer> prepare(const Draft& draft)
{
    const KernelFacts& facts = draft.facts();
    if (std::optional<Refusal> obstacle = overlapObstacle(draft, facts))
        return *obstacle;
    const std::map<int, const Access*> loads = candidatesIn(draft, facts);
    const NodePtr first = findNode(draft.body, [&](const NodePtr& node) { return loadAt(node, loads) != nullptr; });
    if (!first)
        return draft.moot("the kernel's own body has no plain load of an unchanged array");
    if (std::ranges::any_of(draft.kernel->templateArguments, &TemplateArgument::isType))
        return Refusal{first->range, "__ldg would not compile for every type that the template may be given"};

    std::set<std::string> names;
    for (const auto& [id, load] : loads)
        names.insert(load->root.name);
    return Offer{.range = first->range,
                 .description = fmt::format("load {} through the read-only cache", fmt::join(names, ", "))};
}

Refusable<Draft> apply(Draft draft, const std::string&)
{
    static const Function loadReadOnly{
        .name = "__ldg", .returnType = types::none(), .intrinsic = Intrinsic::ReadOnlyLoad};
    const KernelFacts& facts = draft.facts();
    const std::map<int, const Access*> loads = candidatesIn(draft, facts);
    draft.body = replaceBottomUp(draft.body, [&](const NodePtr& node) {
        const Access* load = loadAt(node, loads);
        if (!load)
            return node;
        return build::call(loadReadOnly.name, node->type, {build::unary("&", node, draft.pointerTo(load->type))},
                           &loadReadOnly);
    });
    requireNoOverlap(draft, facts);
    draft.changes.emplace_back("read-only loads");
    return draft;
}

} // namespace

const Rewrite readOnlyLoads{"read-only", "Read-only loads", prepare, apply};

} // namespace heddle
