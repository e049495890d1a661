#include "Uniformity.h"

#include <algorithm>

namespace heddle {

namespace {

using Kind = Node::Kind;

/// Searches callees too. None is recursive, since a kernel with such a call is never jammed.
NodePtr findThroughCalls(const NodePtr& root, bool (*matches)(const Node&))
{
    return findNode(root, [&](const NodePtr& node) {
        return matches(*node)
            || (node->is(Kind::Call) && node->callee && findThroughCalls(node->callee->body, matches));
    });
}

bool writesMemory(const Node& node)
{
    if (node.is(Kind::Call)) {
        const Intrinsic intrinsic = node.callee ? node.callee->intrinsic : Intrinsic::Unknown;
        const auto isPointer = [](const NodePtr& argument) { return argument->type->isPointer(); };
        const auto isReference = [](const VariablePtr& parameter) {
            return parameter->type->kind == Type::Kind::Reference;
        };
        if (intrinsic == Intrinsic::Pure)
            return node.callee->isMethod || std::ranges::any_of(node.children, isPointer)
                || std::ranges::any_of(node.callee->parameters, isReference);
        return intrinsic != Intrinsic::None && intrinsic != Intrinsic::ReadOnlyLoad;
    }
    const Variable* assigned = assignedVariable(node);
    if (assigned)
        return assigned->storage > Variable::Storage::Local || assigned->type->kind == Type::Kind::Reference;
    return node.is(Kind::Assign) || node.is(Kind::Postfix) || node.is(Kind::Unary, "++") || node.is(Kind::Unary, "--")
        || node.is(Kind::Opaque);
}

/// A `break` or `continue` in `statement` that belongs to a loop around it.
bool jumpsOut(const NodePtr& statement, bool breakBinds = false)
{
    if (!statement || statement->isLoop())
        return false;
    if (statement->is(Kind::Continue) || (statement->is(Kind::Break) && !breakBinds))
        return true;
    return std::ranges::any_of(statement->children, [&](const NodePtr& child) {
        return jumpsOut(child, breakBinds || statement->is(Kind::Switch));
    });
}

/// The statements that a block, branch or loop governs.
std::vector<NodePtr> partsOf(const NodePtr& statement)
{
    if (statement->isLoop())
        return {loopBody(*statement)};
    return {statement->children.begin() + (statement->is(Kind::If) ? 1 : 0), statement->children.end()};
}

} // namespace

bool mayWriteMemory(const NodePtr& root)
{
    return findThroughCalls(root, writesMemory) != nullptr;
}

bool isBarrier(const NodePtr& statement)
{
    return statement->is(Kind::Expression) && unwrapped(statement->child(0))->is(Kind::Call, "__syncthreads");
}

NodePtr findBarrier(const NodePtr& node)
{
    return findThroughCalls(node, [](const Node& part) {
        return part.is(Kind::Call) && part.callee && part.callee->intrinsic == Intrinsic::Barrier;
    });
}

Uniformity::Uniformity(const std::vector<NodePtr>& statements, const std::set<const Node*>& own, const Variable& item,
                       std::set<const Variable*> escaped)
    : m_varying(std::move(escaped))
{
    std::erase_if(m_varying, [](const Variable* variable) { return variable->storage > Variable::Storage::Local; });
    m_varying.insert(&item);
    for (size_t known = 0; known != m_varying.size();) {
        known = m_varying.size();
        for (const NodePtr& statement : statements)
            own.contains(statement.get()) ? markAssigned(statement) : mark(statement);
    }
}

bool Uniformity::isShared(const NodePtr& node) const
{
    if (!node || isBarrier(node) || node->is(Kind::Break) || node->is(Kind::Continue))
        return true;
    const auto differs = [&](const NodePtr& part) {
        const bool isCompound =
            part->isStatement() && part != node && !part->is(Kind::Declare) && !part->is(Kind::Expression);
        return isCompound || (part->variable && varies(*part->variable));
    };
    return !findNode(node, differs) && !mayWriteMemory(node);
}

bool Uniformity::hasSharedControl(const NodePtr& statement) const
{
    switch (statement->kind) {
    case Kind::Block:
    case Kind::Sequence:
        return statement->id == 0 || statement->hasText;
    case Kind::Pragma:
        return hasSharedControl(statement->child(0));
    case Kind::If:
        return isShared(statement->child(0));
    case Kind::For:
    case Kind::While:
    case Kind::DoWhile:
        return !isLeftByOneItem(loopBody(*statement))
            && std::ranges::all_of(statement->children,
                                   [&](const NodePtr& part) { return part == loopBody(*statement) || isShared(part); });
    default:
        return false;
    }
}

bool Uniformity::isLeftByOneItem(const NodePtr& statement) const
{
    if (!statement || unwrapped(statement)->isLoop())
        return false;
    if (hasSharedControl(statement))
        return std::ranges::any_of(partsOf(statement), [&](const NodePtr& part) { return isLeftByOneItem(part); });
    return !statement->is(Kind::Break) && !statement->is(Kind::Continue) && jumpsOut(statement);
}

void Uniformity::mark(const NodePtr& statement)
{
    if (!statement)
        return;
    if (hasSharedControl(statement)) {
        for (const NodePtr& part : partsOf(statement))
            mark(part);
    } else if (statement->is(Kind::Declarations)) {
        for (const NodePtr& declaration : statement->children)
            mark(declaration);
    } else if (!isShared(statement)) {
        markAssigned(statement);
    }
}

void Uniformity::markAssigned(const NodePtr& statement)
{
    forEachNode(statement, [&](const NodePtr& node) {
        const Variable* variable = node->is(Kind::Declare) ? node->variable.get() : assignedVariable(*node);
        if (variable && variable->storage <= Variable::Storage::Local)
            m_varying.insert(variable);
    });
}

} // namespace heddle
