#include "ElementType.h"

#include <algorithm>
#include <fmt/format.h>

namespace heddle {

namespace {

using Kind = Node::Kind;

/// `real` of `const real *__restrict__ a`.
std::optional<std::string> declaredElementOf(const Variable& pointer)
{
    const std::string_view text = pointer.declaration.text();
    const size_t star = text.find('*');
    if (star == std::string_view::npos || text.find_first_of("*()[</&\n", star + 1) != std::string_view::npos
        || text.find_first_of("()[</&:\n") < star)
        return std::nullopt;
    std::vector<std::string_view> words = wordsIn(text.substr(0, star));
    std::erase(words, "const");
    return fmt::format("{}", fmt::join(words, " "));
}

} // namespace

std::optional<std::string> elementTypeOf(const Access& access)
{
    const bool isCast = findNode(access.node,
                                 [](const NodePtr& node) {
                                     return node->is(Kind::Cast) && !node->text.empty() && node->type->isPointer();
                                 })
        != nullptr;
    const bool isMember = access.node->is(Kind::Member);
    if (access.root.kind != Root::Kind::Argument || isCast || !access.type->isArithmetic()
        || (!isMember && !access.node->is(Kind::Index)))
        return std::nullopt;

    std::string first = access.root.name + "[0]";
    const Type* element = access.root.element;
    for (; element->kind == Type::Kind::Array; element = element->element)
        first += "[0]";
    const std::string ending = isMember ? "." + access.node->text : "";
    const auto isTaken = [&](const Field& scalar) {
        return scalar.name == ending && scalar.type->spelling == access.type->spelling;
    };
    if (std::ranges::none_of(scalarsOf(*element), isTaken) || element->bytes % access.type->bytes != 0)
        return std::nullopt;
    if (isMember)
        return fmt::format("decltype({}{})", first, ending);
    if (const std::optional<std::string> declared =
            element == access.root.element && access.root.variable->type->isPointer()
            ? declaredElementOf(*access.root.variable)
            : std::nullopt)
        return declared;
    // `+` drops the reference and the const, but would promote a narrow type or an enumeration.
    const bool keepsType =
        std::set<std::string_view>{"int", "long", "float", "double"}.contains(wordsIn(access.type->spelling).back());
    return keepsType ? std::optional(fmt::format("decltype(+{})", first)) : std::nullopt;
}

std::string stemOf(const Access& access)
{
    return std::string(wordsIn(access.root.name).back())
        + (access.node->is(Kind::Member) ? "_" + access.node->text : "");
}

int64_t reservedBytesOf(const Draft& draft, int64_t bytes)
{
    const auto mayWiden = [&](const VariablePtr& parameter) {
        const std::vector<std::string_view> words = wordsIn(parameter->declaration.text());
        return !parameter->type->isArithmetic() && !words.empty()
            && std::any_of(words.begin(), words.end() - 1,
                           [&](std::string_view word) { return isNamedByUser(*draft.program, word); });
    };
    const bool widens =
        !draft.kernel->templateArguments.empty() || std::ranges::any_of(draft.kernel->parameters, mayWiden);
    return widens ? std::max<int64_t>(bytes, sizeof(double)) : bytes;
}

NodePtr spelledAs(const NodePtr& root, int lvalueId)
{
    return findNode(root, [&](const NodePtr& node) { return node->hasText && unwrapped(node)->id == lvalueId; });
}

} // namespace heddle
