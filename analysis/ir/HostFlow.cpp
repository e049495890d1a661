#include "HostFlow.h"

#include <algorithm>

namespace heddle {

namespace {

using Kind = Node::Kind;
using Path = std::vector<const Node*>; ///< from a function's body down to a node

bool isMutableReference(const Type& type)
{
    return type.kind == Type::Kind::Reference && !type.element->isConst;
}

/// Whether `parent` only takes the value of its lvalue `child`.
bool onlyReads(const Node& parent, const Node* child)
{
    const auto position = size_t(std::ranges::find(parent.children, child, &NodePtr::get) - parent.children.begin());
    switch (parent.kind) {
    case Kind::Binary:
        return parent.text != ",";
    case Kind::Unary:
        return parent.text != "&" && parent.text != "++" && parent.text != "--";
    case Kind::Assign:
        return position == 1;
    case Kind::Cast:
        return parent.text.empty() || parent.type->spelling != child->type->spelling;
    case Kind::Declare:
        return !isMutableReference(*parent.variable->type);
    case Kind::Call:
        return parent.callee && !parent.callee->isMethod
            && (position >= parent.callee->parameters.size()
                || !isMutableReference(*parent.callee->parameters[position]->type));
    case Kind::Aggregate: // Any other may bind a reference member.
        return parent.type->spelling == "dim3";
    default:
        return parent.is(Kind::Launch) || parent.is(Kind::Index);
    }
}

bool isRead(const Path& path)
{
    size_t at = path.size() - 1;
    while (path[at - 1]->is(Kind::Paren) || path[at - 1]->is(Kind::Macro) || path[at - 1]->is(Kind::Member))
        --at;
    return path.back()->isRead || onlyReads(*path[at - 1], path[at]);
}

bool isAllocated(const Path& path)
{
    std::vector<const Node*> users;
    std::copy_if(path.rbegin() + 1, path.rend(), std::back_inserter(users), [](const Node* node) {
        return !node->is(Kind::Paren) && !node->is(Kind::Macro) && !node->is(Kind::Cast);
    });
    if (users.size() < 2 || !users[0]->is(Kind::Unary, "&") || !users[1]->is(Kind::Call) || !users[1]->callee)
        return false;
    const Function& callee = *users[1]->callee;
    return callee.intrinsic != Intrinsic::None && uncast(users[1]->child(0)).get() == users[0]
        && (callee.name == "cudaMalloc" || callee.name == "cudaMallocManaged" || callee.name == "cudaMallocPitch");
}

bool allMentions(const NodePtr& node, const Variable& variable, Path& path, bool (*isHarmless)(const Path&))
{
    if (!node)
        return true;
    path.push_back(node.get());
    const bool holds = node->is(Kind::Variable) && node->variable.get() == &variable
        ? isHarmless(path)
        : std::ranges::all_of(node->children,
                              [&](const NodePtr& child) { return allMentions(child, variable, path, isHarmless); });
    path.pop_back();
    return holds;
}

/// The Declare node of the local that `use` names, if nothing but `isHarmless` ever happens to it.
NodePtr declarationOfSteady(const LaunchSite& site, const NodePtr& use, bool (*isHarmless)(const Path&))
{
    const Function& caller = *site.caller;
    Path path;
    if (!use->is(Kind::Variable) || use->variable->storage != Variable::Storage::Local || caller.unseenCode
        || use->variable->type->kind == Type::Kind::Reference
        || !allMentions(caller.body, *use->variable, path, isHarmless))
        return nullptr;
    return findNode(caller.body,
                    [&](const NodePtr& node) { return node->is(Kind::Declare) && node->variable == use->variable; });
}

bool isOneOn(const LaunchSite& site, const NodePtr& shape, int axis)
{
    if (shape->is(Kind::Paren) || shape->is(Kind::Cast))
        return isOneOn(site, shape->child(0), axis);
    if (const NodePtr declaration = declarationOfSteady(site, shape, isRead))
        return declaration->child(0) && isOneOn(site, declaration->child(0), axis);
    const NodePtr& built = unwrapped(shape);
    if (!built->is(Kind::Aggregate) || built->children.size() != 3)
        return false;
    const auto isMacro = [](const NodePtr& node) { return node->is(Kind::Macro); };
    if (site.caller->unseenCode && (!shape->hasText || findNode(shape, isMacro)))
        return false;
    const NodePtr& size = built->child(axis)->is(Kind::Cast) ? built->child(axis)->child(0) : built->child(axis);
    return size->is(Kind::Literal) && size->integer == 1 && (size->hasText || !size->range);
}

} // namespace

const Variable* ownAllocationOf(const LaunchSite& site, const NodePtr& pointer)
{
    const NodePtr& value = uncast(pointer);
    if (!value->type->isPointer())
        return nullptr;
    if (value->is(Kind::Binary, "+"))
        return ownAllocationOf(site, value->child(0));
    const NodePtr declaration =
        declarationOfSteady(site, value, [](const Path& path) { return isRead(path) || isAllocated(path); });
    const bool startsEmpty =
        declaration && (!declaration->child(0) || uncast(declaration->child(0))->is(Kind::Literal));
    return startsEmpty ? value->variable.get() : nullptr;
}

bool isAxisUnused(const LaunchSite& site, int axis)
{
    return isOneOn(site, site.grid(), axis) && isOneOn(site, site.block(), axis);
}

} // namespace heddle
