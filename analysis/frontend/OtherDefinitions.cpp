#include "OtherDefinitions.h"

#include <algorithm>

namespace heddle {

namespace {

bool definesClass(Tokens tokens, std::string_view name)
{
    for (auto at = tokens.begin(); at != tokens.end(); ++at) {
        if (*at != "struct" && *at != "class" && *at != "union")
            continue;
        const auto end = std::find_if(at, tokens.end(), [](auto token) { return token == "{" || token == ";"; });
        if (end != tokens.end() && *end == "{" && contains({at, end}, name))
            return true;
    }
    return false;
}

bool definesFunction(Tokens tokens, std::string_view name)
{
    static const std::vector<std::string_view> afterParameters = tokensIn("{ : const noexcept");
    const bool isOperator = name == "operator";
    for (size_t at = 0; at + 1 < tokens.size(); ++at) {
        if (tokens[at] != name)
            continue;
        const size_t next = closingOf(tokens, at + 1) + 1;
        const bool hasBody = next < tokens.size() && contains(afterParameters, tokens[next]);
        const bool isSpecialised = tokens[at + 1] == "<" && contains(tokens.first(at), "template");
        if (isOperator || hasBody || isSpecialised)
            return true;
    }
    return false;
}

bool isSpecialisation(const Outline::Declaration& declaration, std::string_view className)
{
    const std::string_view text = declaration.range.text();
    const std::vector<std::string_view> head = tokensIn(text.substr(0, text.find('{')));
    if (head.size() < 3 || head[0] != "template" || head[1] != "<")
        return false;
    const auto givesArguments = [&](std::string_view one, std::string_view next) {
        return one == className && next == "<";
    };
    return head[2] == ">" || std::ranges::adjacent_find(head, givesArguments) != head.end();
}

} // namespace

SourceRange otherDefinitionOfClass(std::string_view name, const Macros& macros)
{
    for (const SourceRange& branch : macros.optionalBranches()) {
        if (branch.text().contains(name) && definesClass(tokensIn(branch.text()), name))
            return branch;
    }
    return {};
}

SourceRange otherDefinitionOf(const Function& function, const Macros& macros)
{
    for (const std::string_view name : wordsIn(function.scope)) {
        if (const SourceRange branch = otherDefinitionOfClass(name, macros))
            return branch;
    }
    const std::string_view name = wordsIn(function.name).front();
    for (const SourceRange& branch : macros.optionalBranches()) {
        if (branch.text().contains(name) && definesFunction(tokensIn(branch.text()), name))
            return branch;
    }
    return {};
}

SourceRange specialisationOf(const Function& function, const Outline& outline)
{
    const std::vector<std::string_view> scopes = wordsIn(function.scope);
    for (const Outline::Declaration& declaration : outline.declarations) {
        const std::string& name = declaration.names.front();
        const bool isItsClass = contains(scopes, name);
        const bool mayBeTemplate = function.isTemplate || !scopes.empty();
        if ((isItsClass || (mayBeTemplate && name == function.name))
            && isSpecialisation(declaration, isItsClass ? std::string_view(name) : ""))
            return declaration.range;
    }
    return {};
}

} // namespace heddle
