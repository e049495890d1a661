#pragma once

#include <span>
#include <string_view>
#include <vector>

/// Tokens of text that Clang has not read, or shows only expanded.
namespace heddle {

using Tokens = std::span<const std::string_view>;

/// Names, numbers and quoted literals whole, and punctuation one character at a time. Comments are left out.
std::vector<std::string_view> tokensIn(std::string_view text);
bool isName(std::string_view token);
bool isLiteral(std::string_view token);
bool contains(Tokens tokens, std::string_view token);
/// The index of the parenthesis that closes the one at `open`, or the number of tokens.
size_t closingOf(Tokens tokens, size_t open);
Tokens withoutParentheses(Tokens tokens);

} // namespace heddle
