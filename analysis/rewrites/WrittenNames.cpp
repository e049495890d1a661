#include "WrittenNames.h"

#include "LaunchConditions.h"
#include "analysis/ir/Printer.h"

#include <algorithm>

namespace heddle {

namespace {

using Kind = Node::Kind;

bool hasUsersWord(const std::vector<std::string_view>& words, const Program& program)
{
    return std::ranges::any_of(words, [&](std::string_view word) { return isNamedByUser(program, word); });
}

std::string_view textBefore(const SourceRange& whole, const SourceRange& part)
{
    return whole.text().substr(0, whole.contains(part) ? part.begin - whole.begin : std::string_view::npos);
}

} // namespace

bool declaresType(const NodePtr& node)
{
    return node->is(Kind::Declarations) && node->children.empty();
}

bool mayDeclareNameOf(const NodePtr& code, const NodePtr& expression, const Program& program)
{
    const std::string text = describe(expression);
    const std::set<std::string_view> used = wordsBehind(text, program);
    const auto isUsed = [&](std::string_view word) { return used.contains(word); };
    return nullptr != findNode(code, [&](const NodePtr& node) {
               return node->is(Kind::Declare)
                   ? isUsed(node->variable->name)
                   : declaresType(node) && std::ranges::any_of(wordsBehind(node->range.text(), program), isUsed);
           });
}

bool mayTakeSizeOf(const NodePtr& code, const Variable& variable, const Program& program)
{
    const auto measures = [&](const SourceRange& range) {
        const std::set<std::string_view> words = wordsBehind(range.text(), program);
        return words.contains("sizeof") && words.contains(variable.name);
    };
    return nullptr != findNode(code, [&](const NodePtr& node) {
               return node->is(Kind::Declare)
                   ? std::ranges::any_of(writtenDimensions(*node->variable), measures)
                   : (node->is(Kind::Constant) || node->is(Kind::Macro) || declaresType(node)) && measures(node->range);
           });
}

bool hasChangeableType(const Variable& variable, const Program& program)
{
    // Among several declarators, the type ends before the first one's value or dimensions.
    const std::string_view head = textBefore(variable.declaration, variable.nameRange);
    const std::vector<std::string_view> words = wordsIn(head.substr(0, head.find_first_of("=[")));
    return hasUsersWord(words, program) || std::ranges::contains(words, "auto");
}

bool hasChangeableType(const Node& castOrCall, const Program& program)
{
    if (castOrCall.is(Kind::Cast))
        return !castOrCall.text.empty()
            && hasUsersWord(wordsIn(textBefore(castOrCall.range, castOrCall.child(0)->range)), program);
    const Function* callee = castOrCall.is(Kind::Call) ? castOrCall.callee : nullptr;
    if (!callee || callee->intrinsic != Intrinsic::None)
        return false;
    const std::vector<std::string_view> head = wordsIn(textBefore(callee->range, callee->nameRange));
    return !head.empty() && isNamedByUser(program, head.back());
}

} // namespace heddle
