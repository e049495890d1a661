// atomicAdd(&total, x) in every thread: updates to one address take turns.
#include "CheckSupport.h"
#include "Checks.h"

#include <algorithm>
#include <fmt/format.h>

namespace heddle {

namespace {

constexpr double minUpdatesPerElement = 512;
// One update from each warp or block is what a good reduction leaves.
constexpr double minActiveLanes = 4;

/// How many values an index can take, where its type or its last operation says so.
std::optional<double> rangeOf(const NodePtr& index)
{
    const NodePtr& value = uncast(index);
    if (value->type->isIntegral() && value->type->bytes == 1)
        return 256;
    const std::optional<Scalar> limit = value->is(Node::Kind::Binary) ? evaluate(value->child(1)) : std::nullopt;
    if (limit && limit->integer > 0 && (value->text == "%" || value->text == "&"))
        return double(limit->integer) + (value->text == "&" ? 1 : 0);
    return std::nullopt;
}

/// An upper bound on the elements that an atomic can reach.
std::optional<double> elementsOf(const KernelModel& model, const AccessAnalysis& atomic)
{
    if (atomic.inGrid)
        return atomic.inGrid->bytes / double(atomic.bytes);
    const Access& fact = model.factsOf(atomic);
    if (fact.root.kind == Root::Kind::Global && fact.root.variable->type->bytes > 0)
        return double(fact.root.variable->type->bytes) / double(atomic.bytes);
    const NodePtr& pointer = uncast(fact.node->child(0));
    const NodePtr& element = pointer->is(Node::Kind::Unary, "&") ? uncast(pointer->child(0)) : pointer;
    const bool isIndexed = element->is(Node::Kind::Index) || element->is(Node::Kind::Binary, "+");
    // A pointer that was moved first, to a block's own bins for instance, reaches more.
    if (!isIndexed || uncast(element->child(0))->variable != fact.root.variable || fact.offset.terms().size() != 1)
        return std::nullopt;
    return rangeOf(element->child(1));
}

} // namespace

std::vector<Finding> findContendedAtomics(const KernelModel& model)
{
    std::vector<Finding> findings;
    for (const AccessAnalysis& atomic : model.analysis.accesses) {
        const AccessSamples& samples = model.samplesOf(atomic);
        if (atomic.kind != Access::Kind::Atomic || atomic.space != MemorySpace::Global || atomic.executions <= 0
            || samples.lanes < minActiveLanes * samples.executions)
            continue;
        const std::optional<double> elements = elementsOf(model, atomic);
        // A block that adds its private copy to the global one updates each element once.
        const bool isMerge = atomic.inBlock && atomic.inBlock->reuse < minActiveLanes;
        if (!elements || isMerge || samples.lanes < minUpdatesPerElement * *elements)
            continue;
        const bool isSingle = *elements == 1;
        findings.push_back(
            {.severity = atomic.isCountAssumed ? Finding::Severity::Note : Finding::Severity::Warning,
             .range = atomic.range,
             .message = fmt::format("the atomic updates of all threads go to {} of '{}'{}",
                                    isSingle ? "one element" : fmt::format("at most {:.0f} elements", *elements),
                                    atomic.array, assuming(atomic)),
             .cost = atomic.isCountAssumed
                 ? "updates of one element take turns, and the data decides how many there are"
                 : fmt::format("about {:.0f} updates of each element, which take turns", samples.lanes / *elements),
             .remedy = isSingle
                 ? "combine the values within each warp or block, and let one thread add the result"
                 : "let each block update a copy in shared memory, and add that to the global one at the end"});
    }
    return findings;
}

} // namespace heddle
