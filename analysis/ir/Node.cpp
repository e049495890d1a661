#include "Node.h"

#include "analysis/support/Text.h"

#include <algorithm>

namespace heddle {

using Kind = Node::Kind;

std::vector<SourceRange> writtenDimensions(const Variable& array)
{
    std::vector<SourceRange> dimensions;
    if (!array.nameRange)
        return dimensions;
    const std::string& text = array.nameRange.file->text();
    for (int at = skipTrivia(text, array.nameRange.end); text[at] == '[';) {
        const size_t end = text.find_first_of("[]", at + 1);
        if (end == std::string::npos || text[end] == '[')
            return {};
        dimensions.push_back({array.nameRange.file, at + 1, int(end)});
        at = skipTrivia(text, int(end) + 1);
    }
    return dimensions;
}

const NodePtr& unwrapped(const NodePtr& node)
{
    const NodePtr* inner = &node;
    while (*inner && ((*inner)->is(Kind::Paren) || (*inner)->is(Kind::Macro) || (*inner)->is(Kind::Pragma)))
        inner = &(*inner)->child(0);
    return *inner;
}

const NodePtr& uncast(const NodePtr& node)
{
    const NodePtr& inner = unwrapped(node);
    return inner && inner->is(Kind::Cast) ? uncast(inner->child(0)) : inner;
}

const NodePtr& loopBody(const Node& loop)
{
    return loop.is(Kind::DoWhile) ? loop.children.front() : loop.children.back();
}

void forEachNode(const NodePtr& node, const std::function<void(const NodePtr&)>& visit)
{
    if (!node)
        return;
    visit(node);
    for (const NodePtr& child : node->children)
        forEachNode(child, visit);
}

NodePtr findNode(const NodePtr& node, const std::function<bool(const NodePtr&)>& matches)
{
    if (!node || matches(node))
        return node;
    for (const NodePtr& child : node->children) {
        if (NodePtr found = findNode(child, matches))
            return found;
    }
    return nullptr;
}

const Variable* assignedVariable(const Node& node)
{
    const bool assigns =
        node.is(Kind::Assign) || node.is(Kind::Postfix) || node.is(Kind::Unary, "++") || node.is(Kind::Unary, "--");
    if (!assigns)
        return nullptr;
    const NodePtr& target = unwrapped(node.child(0));
    return target->is(Kind::Variable) ? target->variable.get() : nullptr;
}

bool isAssignedIn(const NodePtr& root, const Variable* variable)
{
    return findNode(root, [&](const NodePtr& node) { return assignedVariable(*node) == variable; }) != nullptr;
}

bool alwaysReaches(const NodePtr& node, const NodePtr& target)
{
    if (!node || node == target)
        return node != nullptr;
    const bool chooses = node->is(Kind::If) || node->is(Kind::Conditional) || node->is(Kind::Switch)
        || node->is(Kind::Binary, "&&") || node->is(Kind::Binary, "||");
    if (node->isLoop() || chooses)
        return chooses && alwaysReaches(node->child(0), target);
    return std::ranges::any_of(node->children, [&](const NodePtr& child) { return alwaysReaches(child, target); });
}

NodePtr withChildren(const NodePtr& node, std::vector<NodePtr> children)
{
    if (children == node->children)
        return node;
    auto copy = std::make_shared<Node>(*node);
    copy->children = std::move(children);
    if (!node->source && node->id != 0)
        copy->source = node;
    return copy;
}

NodePtr replaceTopDown(const NodePtr& node, const std::function<NodePtr(const NodePtr&)>& replace)
{
    if (!node)
        return node;
    if (NodePtr replacement = replace(node))
        return replacement;
    std::vector<NodePtr> children = node->children;
    for (NodePtr& child : children)
        child = replaceTopDown(child, replace);
    return withChildren(node, std::move(children));
}

NodePtr replaceBottomUp(const NodePtr& node, const std::function<NodePtr(const NodePtr&)>& replace)
{
    if (!node)
        return node;
    std::vector<NodePtr> children = node->children;
    for (NodePtr& child : children)
        child = replaceBottomUp(child, replace);
    return replace(withChildren(node, std::move(children)));
}

} // namespace heddle
