#include "Tokens.h"

#include "analysis/support/Text.h"

#include <algorithm>

namespace heddle {

namespace {

bool isDigit(char character)
{
    return character >= '0' && character <= '9';
}

size_t lengthOfToken(std::string_view text)
{
    size_t end = 1;
    if (text[0] == '"' || text[0] == '\'') {
        while (end < text.size() && text[end] != text[0] && text[end] != '\n')
            end += text[end] == '\\' ? 2 : 1;
        return std::min(end + 1, text.size());
    }
    const bool isNumber = isDigit(text[0]) || (text[0] == '.' && text.size() > 1 && isDigit(text[1]));
    if (!isNumber && !isIdentifierCharacter(text[0]))
        return end;
    while (end < text.size()
           && (isIdentifierCharacter(text[end]) || (isNumber && (text[end] == '.' || text[end] == '\''))))
        ++end;
    return end;
}

} // namespace

std::vector<std::string_view> tokensIn(std::string_view text)
{
    std::vector<std::string_view> tokens;
    while (!(text = text.substr(skipTrivia(text, 0))).empty()) {
        const size_t length = lengthOfToken(text);
        if (text[0] != '\\')
            tokens.push_back(text.substr(0, length));
        text.remove_prefix(length);
    }
    return tokens;
}

bool isName(std::string_view token)
{
    return isIdentifierCharacter(token[0]) && !isDigit(token[0]);
}

bool isLiteral(std::string_view token)
{
    return isDigit(token[0]) || (token.size() > 1 && !isName(token)) || token == "true" || token == "false";
}

bool contains(Tokens tokens, std::string_view token)
{
    return std::ranges::find(tokens, token) != tokens.end();
}

size_t closingOf(Tokens tokens, size_t open)
{
    int depth = 0;
    for (size_t at = open; at < tokens.size(); ++at) {
        depth += (tokens[at] == "(" ? 1 : 0) - (tokens[at] == ")" ? 1 : 0);
        if (depth <= 0)
            return tokens[at] == ")" ? at : tokens.size();
    }
    return tokens.size();
}

Tokens withoutParentheses(Tokens tokens)
{
    while (tokens.size() > 2 && closingOf(tokens, 0) == tokens.size() - 1)
        tokens = tokens.subspan(1, tokens.size() - 2);
    return tokens;
}

} // namespace heddle
