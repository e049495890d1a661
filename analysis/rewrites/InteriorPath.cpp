// Before:  int sx = clamp(x + dx, width);      every thread tests every neighbour against the edges
// After:   int sx = isInterior ? x + dx : clamp(x + dx, width);   compiled twice, for threads inside and at an edge
//
// Inside, addresses differ by constants and loads are unconditional, so neighbouring items share and overlap them.
// It simplifies comparisons of a position with a size, `min`, `max`, `%`, and small functions made of these.
// Needs: nothing that a launch could break. Each thread makes the comparisons once, and they decide its path.

#include "BoundaryTests.h"
#include "JamStatements.h"
#include "LogicalThreads.h"
#include "Rewrite.h"

namespace heddle {

namespace {

Interior interiorOf(const Draft& draft)
{
    const Refusable<std::vector<NodePtr>> statements = topStatementsOf(draft.body);
    if (!statements)
        return {};
    // The comparisons come after the last return, and after the declarations that follow it and hold no test.
    BoundaryTests tests(draft);
    const size_t entryLength = entryLengthOf(*statements);
    bool isOpening = true;
    for (size_t index = 0; index < statements->size(); ++index) {
        const NodePtr& statement = (*statements)[index];
        const bool declares = statement->is(Node::Kind::Declarations);
        if (index >= entryLength)
            isOpening = !tests.collect(statement) && isOpening && isHarmless(statement);
        if (isOpening && declares)
            tests.allowNamesOf(statement);
    }
    return tests.interior();
}

Refusable<Offer> prepare(const Draft& draft)
{
    const Interior interior = draft.staging.loops.empty() ? interiorOf(draft) : Interior();
    if (interior.values.empty())
        return draft.moot("no test of a thread's position against an edge stands after the kernel's guards");
    const KernelFacts& facts = draft.facts();
    if (std::optional<Refusal> obstacle = facts.cooperation.empty() ? std::nullopt : mergeObstacle(draft))
        return *obstacle;
    const NodePtr first = findNode(draft.body, [&](const NodePtr& node) { return interior.values.contains(node->id); });
    return Offer{.range = first->range,
                 .description = "give threads away from the edges a path without boundary tests"};
}

Refusable<Draft> apply(Draft draft, const std::string& /*setting*/)
{
    draft.interior = interiorOf(draft);
    draft.changes.emplace_back("a path without boundary tests");
    return draft;
}

} // namespace

const Rewrite interiorPath{"interior", "Interior path", prepare, apply, Rewrite::Role::Structural};

} // namespace heddle
