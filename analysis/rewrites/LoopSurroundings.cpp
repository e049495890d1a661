#include "LoopSurroundings.h"

#include "LoopLocals.h"

#include <algorithm>
#include <fmt/format.h>

namespace heddle {

namespace {

using Kind = Node::Kind;

class Surroundings {
public:
    Surroundings(const Draft& draft, const KernelFacts& facts, const Loop& loop)
        : m_draft(draft)
        , m_facts(facts)
        , m_loop(loop)
    {
    }

    Refusable<std::vector<NodePtr>> check()
    {
        const NodePtr& body = loopBody(*m_loop.node);
        if (const NodePtr jump = findJumpOut(body))
            return Refusal{jump->range, "this jumps out of the loop's body"};
        for (const Variable* variable : outerAssignments(body)) {
            if (const NodePtr use = findCarriedUse(body, variable))
                return Refusal{use->range,
                               fmt::format("'{}' is carried from one iteration to the next", variable->name)};
        }
        if (std::optional<Refusal> refusal = descend(m_draft.body))
            return *refusal;
        if (const NodePtr use = findNode(m_draft.body, [&](const NodePtr& node) { return isUntracked(*node); }))
            return Refusal{use->range,
                           fmt::format("'{}' may be carried from one iteration to the next", use->variable->name)};
        for (const NodePtr& piece : m_once) {
            if (std::optional<Refusal> refusal = checkLocalsOf(piece))
                return *refusal;
        }
        if (std::optional<Refusal> refusal = checkLocalsOf(m_loop.node))
            return *refusal;
        return m_once;
    }

private:
    /// Follows the way to the loop, and sorts what stands beside it.
    std::optional<Refusal> descend(const NodePtr& node)
    {
        if (node == m_loop.node) {
            m_pieces.push_back(node);
            return std::nullopt;
        }
        if (!node->is(Kind::Block) && !node->is(Kind::Sequence) && !node->is(Kind::If) && !node->is(Kind::Pragma))
            return Refusal{node->range, "the loop lies inside another loop, a switch or a macro"};
        for (const NodePtr& child : node->children) {
            if (!child)
                continue;
            if (std::optional<Refusal> refusal = holds(child, m_loop.node) ? descend(child) : sort(child))
                return refusal;
        }
        return std::nullopt;
    }

    std::optional<Refusal> sort(const NodePtr& piece)
    {
        m_pieces.push_back(piece);
        const auto effect = std::ranges::find_if(m_facts.accesses, [&](const Access& access) {
            const auto isAccess = [&](const NodePtr& node) {
                return access.calls.empty() ? node == access.node : node.get() == access.calls.front();
            };
            return access.root.kind != Root::Kind::Private && m_facts.isWritten(access.root)
                && findNode(piece, isAccess);
        });
        if (effect == m_facts.accesses.end())
            return std::nullopt;
        const bool mayDeclare = piece->is(Kind::Declarations) || piece->is(Kind::Sequence) || piece->is(Kind::Macro);
        if (!piece->isStatement() || mayDeclare || findJumpOut(piece)) {
            return Refusal{effect->node->range,
                           fmt::format("every iteration would repeat this access to '{}', which the kernel writes",
                                       effect->root.name)};
        }
        m_once.push_back(piece);
        return std::nullopt;
    }

    /// Not every thread runs all of `piece`, so nothing later may see what it leaves in a local.
    std::optional<Refusal> checkLocalsOf(const NodePtr& piece) const
    {
        for (const Variable* variable : outerAssignments(piece)) {
            for (auto later = std::ranges::find(m_pieces, piece) + 1; later != m_pieces.end(); ++later) {
                if (const NodePtr use = findCarriedUse(*later, variable))
                    return Refusal{use->range, fmt::format("'{}' is used after the code that sets it", variable->name)};
            }
        }
        return std::nullopt;
    }

    /// Whether `node` names a local that outlives the pieces and is reached other than by its name.
    bool isUntracked(const Node& node) const
    {
        const Variable* variable = node.variable.get();
        const auto isScope = [&](const NodePtr& piece) {
            return (piece->is(Kind::Block) || piece->is(Kind::If) || unwrapped(piece)->isLoop())
                && declares(piece, variable);
        };
        if (!variable || std::ranges::any_of(m_pieces, isScope))
            return false;
        const bool standsForLocal = node.is(Kind::Declare) && variable->type->kind == Type::Kind::Reference
            && node.child(0) && unwrapped(node.child(0))->is(Kind::Variable);
        return standsForLocal || m_facts.escaped.contains(variable);
    }

    const Draft& m_draft;
    const KernelFacts& m_facts;
    const Loop& m_loop;
    std::vector<NodePtr> m_pieces; ///< the loop and the conditions and statements beside the way to it, in order
    std::vector<NodePtr> m_once;
};

} // namespace

Refusable<std::vector<NodePtr>> statementsToRunOnce(const Draft& draft, const KernelFacts& facts, const Loop& loop)
{
    return Surroundings(draft, facts, loop).check();
}

} // namespace heddle
