#include "NvccSpellings.h"

#include "analysis/support/Text.h"

#include <algorithm>
#include <cctype>

namespace heddle {

namespace {

/// Visual Studio formats launches as `<< <` and `>> >`.
std::string withJoinedChevrons(std::string text)
{
    for (size_t at = text.find("<< <"); at != std::string::npos; at = text.find("<< <", at + 1))
        text.replace(at, 4, "<<< ");
    for (size_t at = text.find("<<<"); at != std::string::npos; at = text.find("<<<", at + 1)) {
        const std::string_view launch = std::string_view(text).substr(at, text.find(';', at) - at);
        const size_t close = launch.rfind(">> >");
        if (close != std::string::npos && launch.find(">>>", close) == std::string::npos
            && trimmed(launch.substr(close + 4)).starts_with('('))
            text.replace(at + close, 4, " >>>");
    }
    return text;
}

/// nvcc lets a register such as `%laneid` go unescaped, and operands go without a comma between them.
void respellAssembly(std::string& text, int opening)
{
    const auto isLetter = [&](int at) { return std::isalpha(static_cast<unsigned char>(text[at])) != 0; };
    for (int at = opening + 1, depth = 1; depth > 0 && at < std::ssize(text); at = skipTrivia(text, at + 1)) {
        depth += (text[at] == '(') - (text[at] == ')');
        if (text[at] == ')' && depth == 1 && text[at + 1] == ' ' && text[skipTrivia(text, at + 1)] == '"')
            text[at + 1] = ',';
        if (text[at] != '"')
            continue;
        for (const int end = closingQuoteOf(text, at); at < end; ++at) {
            if (text[at] == '%' && text[at - 1] != '%' && isLetter(at + 1) && isLetter(at + 2))
                text[at] = '_';
        }
    }
}

} // namespace

std::string inClangsSpelling(std::string text)
{
    const std::string written = text.contains("asm") ? text : "";
    bool isAssembly = false;
    for (int at = skipTrivia(written, 0); at < std::ssize(written);) {
        int end = at;
        while (isIdentifierCharacter(written[end]))
            ++end;
        const std::string_view word = std::string_view(written).substr(at, end - at);
        if (isAssembly && written[at] == '(')
            respellAssembly(text, at);
        isAssembly = word == "asm" || word == "__asm__" || (isAssembly && word.contains("volatile"));
        const bool isQuote = written[at] == '"' || written[at] == '\'';
        at = skipTrivia(written, isQuote ? closingQuoteOf(written, at) + 1 : std::max(end, at + 1));
    }
    return withJoinedChevrons(std::move(text));
}

} // namespace heddle
