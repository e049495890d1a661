#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace heddle {

/// Replaces the bytes [begin, end) of some text.
struct TextEdit {
    int begin = 0;
    int end = 0;
    std::string text;

    bool operator==(const TextEdit&) const = default;
};

/// Edits must not overlap. Insertions at one place keep their order. Offsets count from `origin`.
std::string applyEdits(std::string_view text, std::vector<TextEdit> edits, int origin = 0);

std::string_view trimmed(std::string_view text);
std::string withoutSpaces(std::string_view text);
std::string replacedAll(std::string_view text, std::string_view from, std::string_view to);
std::vector<std::string_view> split(std::string_view text, char separator);

/// Adds or removes `indentation` on every line but the first.
std::string indented(std::string_view text, std::string_view indentation);
std::string dedented(std::string_view text, std::string_view indentation);

/// `lines` between braces, one level deeper.
std::string braced(std::string_view lines, std::string_view indentUnit);

bool isIdentifierCharacter(char character);
/// Every word that could be an identifier, those in comments and strings included.
std::vector<std::string_view> wordsIn(std::string_view text);
/// The first offset from `offset` on that is neither white space nor in a comment.
int skipTrivia(std::string_view text, int offset);

/// Where the literal that opens at `offset` closes, or its line ends.
int closingQuoteOf(std::string_view text, int offset);

} // namespace heddle
