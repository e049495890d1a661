#include "PrivateTableChoice.h"

#include "LaunchConditions.h"
#include "LogicalThreads.h"
#include "Overlap.h"

#include <algorithm>
#include <fmt/format.h>

namespace heddle {

namespace {

using Kind = Node::Kind;

constexpr int64_t maxSharedBytes = 48 << 10;
constexpr int64_t widestNumberBytes = 8;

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

std::vector<PrivateTable> tablesIn(const Draft& draft, const KernelFacts& facts, Type::Kind numbers)
{
    std::vector<PrivateTable> tables;
    for (const Root& root : facts.argumentRoots()) {
        PrivateTable table{.root = root, .hasFixedType = hasFixedType(draft, root)};
        const auto isAssigned = [&](const NodePtr& node) { return assignedVariable(*node) == root.variable.get(); };
        // Another build may turn integers of a type that the user has named into numbers whose order matters.
        bool isOnlyAddedTo = root.element->kind == numbers && root.element->bytes >= 4
            && (table.hasFixedType || numbers == Type::Kind::Floating) && !findNode(draft.body, isAssigned);
        for (const Access& access : facts.accesses) {
            if (access.root != root)
                continue;
            isOnlyAddedTo = isOnlyAddedTo && isPlainAddition(draft, access);
            table.additions.insert(access.node->id);
            table.isIndexed = table.isIndexed || (isOnlyAddedTo && indexAddedAt(*access.node));
        }
        if (isOnlyAddedTo)
            tables.push_back(std::move(table));
    }
    return tables;
}

/// In any build.
int64_t sharedBytesOf(const std::vector<PrivateTable>& tables)
{
    int64_t bytes = 0;
    for (const PrivateTable& table : tables)
        bytes += table.entries * (table.hasFixedType ? table.root.element->bytes : widestNumberBytes);
    return bytes;
}

std::vector<PrivateTable> withEntries(std::vector<PrivateTable> tables, int64_t entries)
{
    for (PrivateTable& table : tables)
        table.entries = table.isIndexed ? entries : 1;
    return tables;
}

} // namespace

Refusable<Offer> offerPrivateTables(const Draft& draft, Type::Kind numbers)
{
    const KernelFacts& facts = draft.facts();
    const bool counts = numbers == Type::Kind::Integer;
    const char* const noun = counts ? "plain integers" : "floating-point numbers";
    const auto atomic = std::ranges::find_if(facts.accesses, [&](const Access& access) {
        return access.kind == Access::Kind::Atomic && access.type->kind == numbers;
    });
    if (atomic == facts.accesses.end())
        return draft.moot(fmt::format("the kernel has no atomic operation on {}", noun));
    const std::vector<PrivateTable> tables = tablesIn(draft, facts, numbers);
    if (tables.empty())
        return Refusal{atomic->node->range,
                       fmt::format("no array of {} is touched only by atomicAdd in the kernel's own body", noun)};
    if (std::optional<Refusal> obstacle = itemsObstacle(draft))
        return *obstacle;
    if (std::optional<Refusal> obstacle = overlapObstacle(draft, facts))
        return *obstacle;
    if (draft.site->sharedBytes())
        return Refusal{draft.site->sharedBytes()->range, "the launch asks for shared memory of its own"};

    Offer offer{.range = atomic->node->range,
                .description = fmt::format("let each block {} into its own copy of {}", counts ? "count" : "add",
                                           tables.front().root.name),
                .settings = {}};
    const bool isIndexed = std::ranges::any_of(tables, &PrivateTable::isIndexed);
    for (const int entries : isIndexed ? std::vector{256, 1024, 4096, 32, 8192} : std::vector{1}) {
        if (sharedBytesOf(draft.tables) + sharedBytesOf(withEntries(tables, entries)) <= maxSharedBytes)
            offer.settings.push_back(std::to_string(entries));
    }
    if (offer.settings.empty())
        return Refusal{atomic->node->range, "the copies would not fit a block's shared memory"};
    return offer;
}

void addPrivateTables(Draft& draft, Type::Kind numbers, int64_t entries)
{
    const KernelFacts& facts = draft.facts();
    std::ranges::move(withEntries(tablesIn(draft, facts, numbers), entries), std::back_inserter(draft.tables));
    requireNoOverlap(draft, facts);
    draft.mapping = mappingOf(draft);
}

} // namespace heddle
