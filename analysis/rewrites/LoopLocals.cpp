#include "LoopLocals.h"

#include <algorithm>

namespace heddle {

namespace {

using Kind = Node::Kind;

/// `isSet` says whether the variable has surely been assigned.
NodePtr findStaleUse(const NodePtr& code, const Variable* variable, bool& isSet)
{
    if (!code || isSet)
        return nullptr;
    const auto inTurn = [&](const std::vector<NodePtr>& parts, bool& state) -> NodePtr {
        for (const NodePtr& part : parts) {
            if (NodePtr use = findStaleUse(part, variable, state))
                return use;
        }
        return nullptr;
    };
    switch (code->kind) {
    case Kind::Block:
    case Kind::Sequence:
    case Kind::Expression:
    case Kind::Pragma:
    case Kind::Macro:
    case Kind::Paren:
        return inTurn(code->children, isSet);
    case Kind::If: {
        bool inThen = false;
        bool inElse = false;
        NodePtr use = inTurn({code->child(0), code->child(1)}, inThen);
        use = use ? use : inTurn({code->child(0), code->child(2)}, inElse);
        isSet = inThen && inElse;
        return use;
    }
    case Kind::For: {
        NodePtr use = findStaleUse(code->child(0), variable, isSet);
        for (size_t index = 1; index < code->children.size() && !use; ++index) {
            bool inPart = isSet;
            use = findStaleUse(code->child(index), variable, inPart);
        }
        return use;
    }
    case Kind::Assign:
        if (code->text == "=" && unwrapped(code->child(0))->is(Kind::Variable)) {
            NodePtr use = findStaleUse(code->child(1), variable, isSet);
            isSet = isSet || assignedVariable(*code) == variable;
            return use;
        }
        break;
    default:
        if (code->is(Kind::Binary, ","))
            return inTurn(code->children, isSet);
    }
    return findUse(code, variable);
}

} // namespace

bool holds(const NodePtr& whole, const NodePtr& part)
{
    return findNode(whole, [&](const NodePtr& node) { return node == part; }) != nullptr;
}

NodePtr findUse(const NodePtr& code, const Variable* variable)
{
    return findNode(code,
                    [&](const NodePtr& node) { return node->is(Kind::Variable) && node->variable.get() == variable; });
}

bool declares(const NodePtr& code, const Variable* variable)
{
    return nullptr != findNode(code, [&](const NodePtr& node) {
               return node->is(Kind::Declare) && node->variable.get() == variable;
           });
}

std::vector<const Variable*> outerAssignments(const NodePtr& code)
{
    std::vector<const Variable*> variables;
    forEachNode(code, [&](const NodePtr& node) {
        const Variable* variable = assignedVariable(*node);
        if (variable && variable->storage <= Variable::Storage::Local && variable->type->kind != Type::Kind::Reference
            && !declares(code, variable) && !std::ranges::contains(variables, variable))
            variables.push_back(variable);
    });
    return variables;
}

NodePtr findCarriedUse(const NodePtr& code, const Variable* variable)
{
    bool isSet = false;
    return findStaleUse(code, variable, isSet);
}

NodePtr findJumpOut(const NodePtr& code, bool isInLoop, bool isInSwitch)
{
    if (!code || code->is(Kind::Return) || (code->is(Kind::Continue) && !isInLoop)
        || (code->is(Kind::Break) && !isInLoop && !isInSwitch))
        return code;
    for (const NodePtr& child : code->children) {
        if (NodePtr jump = findJumpOut(child, isInLoop || code->isLoop(), isInSwitch || code->is(Kind::Switch)))
            return jump;
    }
    return nullptr;
}

} // namespace heddle
