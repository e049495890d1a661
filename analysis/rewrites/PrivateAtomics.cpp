// Before:  atomicAdd(&bins[i], 1);
// After:   each block adds into a copy of the first entries in shared memory, and adds that to the array at its end.
//
// The setting is the number of entries that are copied. Additions beyond them go to the array as before, so its size
// need not be known. Integer addition gives the same sum in any order.
// Needs: threads that do not cooperate, and an array that the kernel touches in no other way, also through no other
// pointer, proved or guarded.

#include "LogicalThreads.h"
#include "Overlap.h"
#include "Rewrite.h"

#include <algorithm>
#include <fmt/format.h>

namespace heddle {

namespace {

using Kind = Node::Kind;

constexpr int64_t maxSharedBytes = 48 << 10;

bool isArrayOf(const NodePtr& pointer, const Root& root)
{
    const NodePtr& spelled = unwrapped(pointer);
    return withoutSpaces(spelled->range.text()) == root.name
        && (spelled->is(Kind::Member) ? unwrapped(spelled->child(0)) : spelled)->variable == root.variable;
}

bool isPlainAddition(const Draft& draft, const Access& access)
{
    const Node& call = *access.node;
    if (access.kind != Access::Kind::Atomic || call.text != "atomicAdd" || access.function != draft.kernel
        || !call.hasText)
        return false;
    const NodePtr& address = unwrapped(call.child(0));
    const NodePtr& element = address->is(Kind::Unary, "&") ? unwrapped(address->child(0)) : address;
    return isArrayOf(indexAddedAt(call) ? element->child(0) : address, access.root);
}

/// The copy names its type, so that must be one that no other build changes.
bool hasFixedIntegerType(const Draft& draft, const Root& root)
{
    const std::vector<std::string_view> words = wordsIn(root.variable->declaration.text());
    const auto isUsers = [&](std::string_view word) {
        return word != root.variable->name
            && (isNamedByUser(*draft.program, word)
                || std::ranges::count(draft.kernel->templateArguments, word, &TemplateArgument::parameter) > 0);
    };
    return root.element->kind == Type::Kind::Integer && root.element->bytes >= 4
        && std::ranges::none_of(words, isUsers);
}

std::vector<PrivateTable> tablesIn(const Draft& draft, const KernelFacts& facts)
{
    std::vector<PrivateTable> tables;
    for (const Root& root : facts.argumentRoots()) {
        PrivateTable table{root};
        const auto isAssigned = [&](const NodePtr& node) { return assignedVariable(*node) == root.variable.get(); };
        bool isOnlyAddedTo = hasFixedIntegerType(draft, root) && !findNode(draft.body, isAssigned);
        for (const Access& access : facts.accesses) {
            if (access.root != root)
                continue;
            isOnlyAddedTo = isOnlyAddedTo && isPlainAddition(draft, access);
            table.additions.insert(access.node->id);
        }
        if (isOnlyAddedTo)
            tables.push_back(std::move(table));
    }
    return tables;
}

Refusable<Offer> prepare(const Draft& draft)
{
    const KernelFacts& facts = draft.facts();
    const auto atomic = std::ranges::find(facts.accesses, Access::Kind::Atomic, &Access::kind);
    if (atomic == facts.accesses.end())
        return draft.moot("the kernel has no atomic operation");
    const std::vector<PrivateTable> tables = tablesIn(draft, facts);
    if (tables.empty())
        return Refusal{atomic->node->range,
                       "no array of plain integers is touched only by atomicAdd in the kernel's own body"};
    if (std::optional<Refusal> obstacle = itemsObstacle(draft))
        return *obstacle;
    if (std::optional<Refusal> obstacle = overlapObstacle(draft, facts))
        return *obstacle;
    if (draft.site->sharedBytes())
        return Refusal{draft.site->sharedBytes()->range, "the launch asks for shared memory of its own"};

    Offer offer{.range = atomic->node->range,
                .description = fmt::format("let each block count into its own copy of {}", tables.front().root.name),
                .settings = {}};
    int64_t bytesPerEntry = 0;
    for (const PrivateTable& table : tables)
        bytesPerEntry += table.root.element->bytes;
    for (const int64_t entries : {256, 1024, 4096, 32, 8192}) {
        if (entries * bytesPerEntry <= maxSharedBytes)
            offer.settings.push_back(std::to_string(entries));
    }
    return offer;
}

Refusable<Draft> apply(Draft draft, const std::string& entries)
{
    const KernelFacts& facts = draft.facts();
    draft.tables = tablesIn(draft, facts);
    for (PrivateTable& table : draft.tables)
        table.entries = std::stoi(entries);
    requireNoOverlap(draft, facts);
    draft.mapping = mappingOf(draft);
    draft.changes.emplace_back("counters kept in shared memory");
    return draft;
}

} // namespace

NodePtr indexAddedAt(const Node& atomicCall)
{
    const NodePtr& address = unwrapped(atomicCall.child(0));
    const NodePtr& element = address->is(Kind::Unary, "&") ? unwrapped(address->child(0)) : address;
    const bool isIndexed = element == address ? element->is(Kind::Binary, "+") : element->is(Kind::Index);
    return isIndexed ? element->child(1) : nullptr;
}

const Rewrite privateAtomics{"private-atomics", "Count in shared memory", prepare, apply, Rewrite::Role::Structural};

} // namespace heddle
