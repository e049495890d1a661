// Before:  for (int k = 0; k < n; k++)         After:  #pragma unroll 8
//                                                      for (int k = 0; k < n; k++)
//
// More loads are in flight for each thread. The compiler adds the remainder, and keeps the order of operations.
// It applies to the innermost `for` loops of the kernel's own body that have no pragma yet.

#include "Rewrite.h"
#include "analysis/ir/Build.h"

namespace heddle {

namespace {

using Kind = Node::Kind;

NodePtr withPragmas(const NodePtr& body, const std::string& directive)
{
    return replaceTopDown(body, [&](const NodePtr& node) -> NodePtr {
        const bool isInnermost = unwrapped(node)->isLoop()
            && !findNode(loopBody(*unwrapped(node)), [](const NodePtr& inner) { return inner->isLoop(); });
        if (!isInnermost)
            return nullptr;
        return node->is(Kind::For) && node->hasText && node->child(2) ? build::pragma(directive, node) : node;
    });
}

Refusable<Offer> prepare(const Draft& draft)
{
    const NodePtr first = findNode(withPragmas(draft.body, ""),
                                   [](const NodePtr& node) { return node->is(Kind::Pragma) && node->id == 0; });
    if (!first)
        return Refusal{draft.kernel->nameRange, "the kernel's own body has no innermost 'for' loop without a pragma"};
    const SourceRange& loop = first->child(0)->range;
    return Offer{.range = {loop.file, loop.begin, loop.begin + 3},
                 .description = "unroll the innermost loop, so that more loads are in flight",
                 .settings = {"8", "16", "32", "64", "4", "2"}};
}

Refusable<Draft> apply(Draft draft, const std::string& factor)
{
    draft.body = withPragmas(draft.body, "#pragma unroll " + factor);
    draft.changes.push_back("unrolled " + factor + " times");
    return draft;
}

} // namespace

const Rewrite unrollLoops{"unroll", "Unroll", prepare, apply};

} // namespace heddle
