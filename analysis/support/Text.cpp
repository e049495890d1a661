#include "Text.h"

#include <algorithm>
#include <cassert>
#include <cctype>
#include <tuple>

namespace heddle {

namespace {
constexpr std::string_view whiteSpace = " \t\r\n\f\v";
}

std::string applyEdits(std::string_view text, std::vector<TextEdit> edits, int origin)
{
    std::ranges::stable_sort(edits, {}, [](const TextEdit& edit) { return std::pair(edit.begin, edit.end); });
    std::string result;
    int done = 0;
    for (const TextEdit& edit : edits) {
        assert(edit.begin - origin >= done);
        result += text.substr(done, edit.begin - origin - done);
        result += edit.text;
        done = edit.end - origin;
    }
    return result += text.substr(done);
}

std::string_view trimmed(std::string_view text)
{
    const size_t first = text.find_first_not_of(whiteSpace);
    return first == std::string_view::npos ? std::string_view()
                                           : text.substr(first, text.find_last_not_of(whiteSpace) - first + 1);
}

std::string withoutSpaces(std::string_view text)
{
    std::string result(text);
    std::erase_if(result, [](char character) { return whiteSpace.contains(character); });
    return result;
}

std::string replacedAll(std::string_view text, std::string_view from, std::string_view to)
{
    std::string result;
    for (size_t at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
        result.append(text.substr(0, at)).append(to);
        text.remove_prefix(at + from.size());
    }
    return result += text;
}

std::vector<std::string_view> split(std::string_view text, char separator)
{
    std::vector<std::string_view> parts;
    for (size_t at = text.find(separator); at != std::string_view::npos; at = text.find(separator)) {
        parts.push_back(text.substr(0, at));
        text.remove_prefix(at + 1);
    }
    parts.push_back(text);
    return parts;
}

std::string indented(std::string_view text, std::string_view indentation)
{
    std::string result;
    for (size_t at = 0; at < text.size(); ++at) {
        result += text[at];
        if (text[at] == '\n' && at + 1 < text.size() && text[at + 1] != '\n' && text[at + 1] != '\r')
            result += indentation;
    }
    return result;
}

std::string dedented(std::string_view text, std::string_view indentation)
{
    return replacedAll(text, "\n" + std::string(indentation), "\n");
}

std::string braced(std::string_view lines, std::string_view indentUnit)
{
    return "{" + indented("\n" + std::string(lines), indentUnit) + "\n}";
}

bool isIdentifierCharacter(char character)
{
    const auto byte = static_cast<unsigned char>(character);
    return std::isalnum(byte) || byte == '_' || byte >= 0x80;
}

std::vector<std::string_view> wordsIn(std::string_view text)
{
    std::vector<std::string_view> words;
    for (auto at = text.begin(); (at = std::find_if(at, text.end(), isIdentifierCharacter)) != text.end();) {
        const auto end = std::find_if_not(at, text.end(), isIdentifierCharacter);
        words.emplace_back(at, end);
        at = end;
    }
    return words;
}

int skipTrivia(std::string_view text, int offset)
{
    size_t at = offset;
    while ((at = text.find_first_not_of(whiteSpace, at)) != std::string_view::npos) {
        const std::string_view opening = text.substr(at, 2);
        if (opening != "//" && opening != "/*")
            return int(at);
        const std::string_view closing = opening == "//" ? "\n" : "*/";
        at = text.find(closing, at + 2);
        if (at == std::string_view::npos)
            break;
        at += closing.size();
    }
    return int(text.size());
}

int closingQuoteOf(std::string_view text, int offset)
{
    size_t at = offset + 1;
    while (at < text.size() && text[at] != text[offset] && text[at] != '\n')
        at += text[at] == '\\' ? 2 : 1;
    return int(std::min(at, text.size() - 1));
}

} // namespace heddle
