#include "Spelling.h"

#include "analysis/ir/Printer.h"

namespace heddle {

namespace {

using Kind = Node::Kind;

bool isBlank(const SourceFile* file, int begin, int end)
{
    return skipTrivia(file->text(), begin) >= end;
}

/// Whether the node has a token of its own before its first child, or after its last.
bool opensWithToken(const Node& node)
{
    return node.is(Kind::Unary) || node.is(Kind::Paren) || (node.is(Kind::Cast) && !node.text.empty())
        || (node.isStatement() && !node.is(Kind::Expression) && !node.is(Kind::Declarations));
}

bool closesWithToken(const Node& node)
{
    return node.is(Kind::Paren) || node.is(Kind::Index) || node.is(Kind::Postfix) || node.is(Kind::Return)
        || node.is(Kind::Expression) || node.is(Kind::Block) || node.is(Kind::Declarations)
        || (node.is(Kind::Member) && !node.child(0)->is(Kind::This));
}

/// A macro such as `#define A x +` leaves a child's range over tokens that belong to its parent or sibling.
bool standsApart(const Node& parent, size_t index)
{
    const SourceRange& range = parent.child(index)->range;
    if (!parent.range.contains(range) || (opensWithToken(parent) && range.begin == parent.range.begin)
        || (closesWithToken(parent) && range.end == parent.range.end))
        return false;
    const bool needsGap = !parent.isStatement() && !parent.is(Kind::Opaque);
    const auto collides = [&](size_t first, size_t second) {
        if (second >= parent.children.size() || !parent.child(first) || !parent.child(second))
            return false;
        const SourceRange& before = parent.child(first)->range;
        const SourceRange& after = parent.child(second)->range;
        return before.overlaps(after)
            || (needsGap && before.file == after.file && before.end <= after.begin
                && isBlank(range.file, before.end, after.begin));
    };
    // The declarators of `int a, b;` overlap at the type, which is never edited through them.
    return parent.is(Kind::Declarations) || (!(index > 0 && collides(index - 1, index)) && !collides(index, index + 1));
}

/// Takes the text from a node, and from those below it that share a macro at its edge.
NodePtr withoutText(const NodePtr& node, const SourceRange& edges, const SourceMap& sources)
{
    const SourceRange& range = node->range;
    const bool sharesMacro = (range.begin == edges.begin && sources.invocationAt(range.file, range.begin))
        || (range.end == edges.end && sources.invocationAt(range.file, range.end - 1));
    if (range != edges && !sharesMacro)
        return node;
    auto copy = std::make_shared<Node>(*node);
    copy->hasText = false;
    for (NodePtr& child : copy->children) {
        if (child)
            child = withoutText(child, edges, sources);
    }
    return copy;
}

NodePtr asMacro(const NodePtr& expansion, const Macros& macros)
{
    return std::make_shared<const Node>(Node{.kind = Kind::Macro,
                                             .type = expansion->type,
                                             .text = std::string(wordsIn(expansion->range.text()).front()),
                                             .children = {expansion},
                                             .integer = macros.canExpand(expansion->range.text()),
                                             .id = -expansion->id,
                                             .range = expansion->range,
                                             .hasText = true,
                                             .isChoice = macros.choicesOf(expansion->range.text()).has_value()});
}

} // namespace

void settleSpelling(Node& node, const SourceMap& sources, const Macros& macros)
{
    if (!node.range)
        return;
    const SourceRange written = node.range;
    node.range = sources.widened(written);
    if (node.range == sources.invocationAt(written.file, written.begin)) {
        // Inside one invocation, only what is written out whole in an argument has text, unless another build takes
        // another argument.
        const bool mayBeArgument = written != node.range && written.begin < written.end && !node.isStatement()
            && !macros.choicesOf(node.range.text());
        const std::optional<std::string> spelled = mayBeArgument ? printFromParts(node) : std::nullopt;
        node.hasText = spelled && withoutSpaces(*spelled) == withoutSpaces(written.text());
        if (node.hasText)
            node.range = written;
        return;
    }

    node.hasText = true;
    std::vector<NodePtr> settled = node.children;
    for (size_t index = 0; index < settled.size(); ++index) {
        const NodePtr& child = node.child(index);
        if (!child || !child->range)
            continue;
        const SourceRange& range = child->range;
        const bool touchesMacro =
            sources.invocationAt(range.file, range.begin) || sources.invocationAt(range.file, range.end - 1);
        if (touchesMacro && !standsApart(node, index))
            settled[index] = withoutText(child, range, sources);
        else if (!child->hasText && range == sources.invocationAt(range.file, range.begin))
            settled[index] = asMacro(child, macros);
    }
    node.children = std::move(settled);
}

} // namespace heddle
