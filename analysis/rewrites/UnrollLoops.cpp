// Before:  for (int k = 0; k < n; k++)         After:  #pragma unroll 8
//                                                      for (int k = 0; k < n; k++)
//
// More loads are in flight for each thread. The compiler adds the remainder, and keeps the order of operations.
// It applies to the innermost `for` loops of the kernel's own body that have no pragma yet. The setting `fixed`
// instead unrolls every short loop of constant length in full, and `outer:4` the loops that hold only such loops.

#include "Rewrite.h"
#include "analysis/ir/Build.h"
#include "analysis/ir/Printer.h"

#include <algorithm>

namespace heddle {

namespace {

using Kind = Node::Kind;

constexpr int64_t maxFixedSpan = 64;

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

/// Whether the compiler knows how often the loop runs, and that is seldom.
bool isShort(const Draft& draft, const NodePtr& loop)
{
    const auto valueOf = [&](const Atom& atom) -> std::optional<int64_t> {
        const auto isSpecialised = [&](const NodePtr& statement) {
            return statement->is(Kind::Expression) && describe(statement->child(0)->child(0)) == atom.name;
        };
        if (atom.kind == Atom::Kind::Parameter && std::ranges::any_of(draft.prologue, isSpecialised))
            return draft.evidence.integers.at(atom.name);
        return atom.kind == Atom::Kind::Constant ? std::optional(atom.value) : std::nullopt;
    };
    const std::vector<Loop>& loops = draft.facts().loops;
    const auto known = std::ranges::find(loops, loop->id, [](const Loop& one) { return one.node->id; });
    const std::optional<int64_t> span = known == loops.end() || known->comparison.empty()
        ? std::nullopt
        : (known->bound - known->start).evaluate(valueOf);
    return span && std::abs(*span) <= maxFixedSpan;
}

/// The compiler unrolls the short loops itself, which leaves these innermost.
NodePtr withOuterPragmas(const Draft& draft, const std::string& directive)
{
    const auto isLong = [&](const NodePtr& node) { return node->isLoop() && !isShort(draft, node); };
    return replaceTopDown(draft.body, [&](const NodePtr& node) -> NodePtr {
        const NodePtr& loop = unwrapped(node);
        if (!isLong(loop) || findNode(loopBody(*loop), isLong))
            return nullptr;
        const bool isOuter = findNode(loopBody(*loop), &Node::isLoop) != nullptr;
        return isOuter && node->is(Kind::For) && node->hasText && node->child(2) ? build::pragma(directive, node)
                                                                                 : node;
    });
}

/// Marks every loop whose header holds only constants, however deeply they nest.
NodePtr withFixedLoopsUnrolled(const Draft& draft)
{
    const auto isFixed = [](const NodePtr& loop) {
        const Variable* counter = loop->child(2) ? assignedVariable(*unwrapped(loop->child(2))) : nullptr;
        const auto mayVary = [&](const NodePtr& node) {
            return node->is(Kind::Builtin) || (node->variable && node->variable.get() != counter);
        };
        return counter && loop->child(0) && loop->child(1)
            && std::none_of(loop->children.begin(), loop->children.end() - 1,
                            [&](const NodePtr& part) { return findNode(part, mayVary); });
    };
    return replaceBottomUp(draft.body, [&](const NodePtr& node) {
        if (node->is(Kind::Pragma) && node->child(0)->is(Kind::Pragma))
            return withChildren(node, node->child(0)->children);
        return node->is(Kind::For) && node->hasText && isFixed(node) && isShort(draft, node)
            ? build::pragma("#pragma unroll", node)
            : node;
    });
}

NodePtr firstNewPragma(const NodePtr& body)
{
    return findNode(body, [](const NodePtr& node) { return node->is(Kind::Pragma) && node->id == 0; });
}

Refusable<Offer> prepare(const Draft& draft)
{
    const NodePtr innermost = firstNewPragma(withPragmas(draft.body, ""));
    const NodePtr fixed = firstNewPragma(withFixedLoopsUnrolled(draft));
    if (!innermost && !fixed)
        return draft.moot("the kernel's own body has no innermost 'for' loop without a pragma");
    const SourceRange& loop = (innermost ? innermost : fixed)->child(0)->range;
    Offer offer{.range = {loop.file, loop.begin, loop.begin + 3},
                .description = "unroll the innermost loop, so that more loads are in flight",
                .settings = {}};
    if (innermost)
        offer.settings = {"8", "16", "32", "64", "4", "2"};
    if (fixed)
        offer.settings.insert(offer.settings.begin() + (innermost ? 1 : 0), "fixed");
    if (firstNewPragma(withOuterPragmas(draft, "")))
        offer.settings.insert(offer.settings.begin() + 1, {"outer:4", "outer:8", "outer:2"});
    return offer;
}

Refusable<Draft> apply(Draft draft, const std::string& setting)
{
    const std::string factor = setting.substr(setting.find(':') + 1);
    const std::string directive = "#pragma unroll " + factor;
    draft.body = setting == "fixed" ? withFixedLoopsUnrolled(draft)
        : setting == factor         ? withPragmas(draft.body, directive)
                                    : withOuterPragmas(draft, directive);
    draft.changes.push_back(setting == "fixed" ? "loops of fixed length unrolled" : "unrolled " + factor + " times");
    return draft;
}

} // namespace

const Rewrite unrollLoops{"unroll", "Unroll", prepare, apply};

} // namespace heddle
