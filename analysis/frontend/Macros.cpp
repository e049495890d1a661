#include "Macros.h"

#include "analysis/support/Directives.h"

#include <algorithm>
#include <array>

namespace heddle {

namespace {

constexpr int maxNesting = 12; // Macros may name each other in a circle.

bool looksLikeMacro(std::string_view word)
{
    const auto isLower = [](char character) { return character >= 'a' && character <= 'z'; };
    return word.size() > 2 && isName(word) && std::ranges::none_of(word, isLower);
}

bool isTypeWord(std::string_view word)
{
    static const std::vector<std::string_view> words =
        tokensIn("bool char short int long signed unsigned float double uint ushort ulong half __half __nv_bfloat16");
    const bool isSized = (word.starts_with("int") || word.starts_with("uint")) && word.ends_with("_t");
    const bool isVector =
        word.size() > 1 && word.back() >= '1' && word.back() <= '4' && contains(words, word.substr(0, word.size() - 1));
    return contains(words, word) || isSized || isVector || word == "size_t" || word == "ptrdiff_t";
}

bool isSpecifier(std::string_view word)
{
    static const std::vector<std::string_view> words =
        tokensIn("const inline __inline __inline__ __forceinline__ __noinline__ __host__ __device__ __restrict "
                 "__restrict__");
    return contains(words, word);
}

/// Whether a condition has the same answer in every build by nvcc on this system.
bool isSettled(Tokens condition)
{
    static const std::vector<std::string_view> settled =
        tokensIn("defined __CUDACC__ __NVCC__ __CUDACC_RTC__ __INTELLISENSE__ _WIN32 _WIN64 _MSC_VER __APPLE__ "
                 "__linux__");
    return std::ranges::all_of(condition,
                               [](std::string_view token) { return !isName(token) || contains(settled, token); });
}

bool selectsParameter(const MacroDefinition& definition)
{
    const Tokens body = withoutParentheses(definition.body);
    return body.size() == 1 && contains(definition.parameters, body.front());
}

} // namespace

Macros::Macros(const Program& program, const std::vector<std::string>& flags)
    : m_outline(program.outline)
{
    for (size_t index = 0; index < flags.size(); ++index) {
        if (!flags[index].starts_with("-D"))
            continue;
        std::string text = flags[index] == "-D" && index + 1 < flags.size() ? flags[index + 1] : flags[index].substr(2);
        if (!text.contains('='))
            text += "=1";
        text[text.find('=')] = ' ';
        if (isName(text))
            define(m_givenTexts.emplace_back(std::move(text))).isOverridable = true;
    }
    for (const SourceFile& file : program.files)
        readFile(file);
}

void Macros::readFile(const SourceFile& file)
{
    std::vector<std::vector<std::string_view>> conditions; // for each open #if, all that it has tested so far
    for (const SourceRange& directive : directivesIn(file)) {
        const std::vector<std::string_view> tokens = tokensIn(directive.text());
        const std::string_view keyword = tokens.size() > 1 ? tokens[1] : "";
        if (keyword.starts_with("if"))
            conditions.emplace_back();
        if (keyword == "endif" && !conditions.empty())
            conditions.pop_back();

        if ((keyword.starts_with("if") || keyword.starts_with("el")) && !conditions.empty()) {
            conditions.back().insert(conditions.back().end(), tokens.begin() + 2, tokens.end());
            const auto skipped = std::ranges::find_if(m_outline.inactive, [&](const SourceRange& inactive) {
                return inactive.file == &file && inactive.begin <= directive.begin && directive.end < inactive.end;
            });
            const bool decidesSkip =
                skipped != m_outline.inactive.end() && (skipped->begin == directive.begin || keyword == "elif");
            if (decidesSkip && !isSettled(conditions.back()))
                m_optionalBranches.push_back(*skipped);
        } else if (keyword == "define" && tokens.size() > 2) {
            const auto holds = [&](const SourceRange& branch) { return branch.overlaps(directive); };
            const int name = int(tokens[2].data() - file.text().data());
            const auto [first, last] = m_outline.macros.equal_range(tokens[2]);
            const bool isActive = std::any_of(first, last, [&](const auto& seen) { return holds(seen.second); });
            if (!isActive && std::ranges::none_of(m_optionalBranches, holds))
                continue;
            MacroDefinition& definition = define(SourceRange{&file, name, directive.end}.text());
            definition.range = directive;
            definition.isActive = isActive;
            definition.isOverridable =
                std::ranges::any_of(conditions, [&](Tokens condition) { return contains(condition, definition.name); });
        }
    }
}

MacroDefinition& Macros::define(std::string_view text)
{
    const std::vector<std::string_view> tokens = tokensIn(text);
    MacroDefinition definition{.name = tokens[0], .takesArguments = text.substr(tokens[0].size()).starts_with('(')};
    const auto body =
        tokens.begin() + int(definition.takesArguments ? std::min(closingOf(tokens, 1) + 1, tokens.size()) : 1);
    std::copy_if(tokens.begin() + 1, body, std::back_inserter(definition.parameters), isName);
    definition.body.assign(body, tokens.end());
    return m_definitions[tokens[0]].emplace_back(std::move(definition));
}

std::span<const MacroDefinition> Macros::definitionsOf(std::string_view name) const
{
    const auto found = m_definitions.find(name);
    return found == m_definitions.end() ? std::span<const MacroDefinition>() : found->second;
}

const MacroDefinition* Macros::definitionAround(const SourceRange& place) const
{
    for (const auto& [name, definitions] : m_definitions) {
        for (const MacroDefinition& definition : definitions) {
            if (definition.range && definition.range.contains(place))
                return &definition;
        }
    }
    return nullptr;
}

std::set<std::string_view> Macros::namesReachedFrom(Tokens tokens) const
{
    std::set<std::string_view> names;
    std::vector<std::string_view> pending(tokens.begin(), tokens.end());
    while (!pending.empty()) {
        const std::string_view token = pending.back();
        pending.pop_back();
        if (!isName(token) || !names.insert(token).second)
            continue;
        for (const MacroDefinition& definition : definitionsOf(token)) {
            std::ranges::copy_if(definition.body, std::back_inserter(pending),
                                 [&](std::string_view part) { return !contains(definition.parameters, part); });
        }
    }
    return names;
}

bool Macros::varies(std::string_view name) const
{
    return hasOtherDefinition(name) || std::ranges::any_of(definitionsOf(name), &MacroDefinition::isOverridable);
}

bool Macros::hasOtherDefinition(std::string_view name) const
{
    const std::span<const MacroDefinition> definitions = definitionsOf(name);
    return std::ranges::any_of(definitions, [&](const MacroDefinition& other) {
        return !other.isActive && std::ranges::none_of(definitions, [&](const MacroDefinition& own) {
            return own.isActive && own.parameters == other.parameters && own.body == other.body;
        });
    });
}

bool Macros::isConstant(std::string_view name, int depth) const
{
    const std::span<const MacroDefinition> definitions = definitionsOf(name);
    if (definitions.empty())
        return isNamedConstant(name);
    return depth < maxNesting
        && std::ranges::all_of(
               definitions,
               [&](const MacroDefinition& definition) {
                   // Where another constant invokes a macro, its arguments are known to be constants.
                   const bool hasUnknownArguments = depth == 0 && !definition.parameters.empty();
                   return !hasUnknownArguments && isConstantExpression(definition, depth + 1);
               });
}

bool Macros::isConstantExpression(const MacroDefinition& definition, int depth) const
{
    const std::vector<std::string_view>& body = definition.body;
    const auto isAmong = [](std::string_view token, std::string_view signs) {
        return token.size() == 1 && signs.contains(token);
    };
    const auto isOperand = [&](std::string_view token) {
        return isLiteral(token)
            || (isName(token) && (contains(definition.parameters, token) || isConstant(token, depth)));
    };
    if (body.empty() || isAmong(body.front(), "*/%<>=&|^?:,") || (body.back() != ")" && !isOperand(body.back())))
        return false;
    int parentheses = 0;
    return std::ranges::all_of(body, [&](std::string_view token) {
        parentheses += (token == "(" ? 1 : 0) - (token == ")" ? 1 : 0);
        return isAmong(token, "()+-*/%<>=!~&|^?:") || (token == "," && parentheses > 0) || token == "sizeof"
            || isOperand(token) || (isName(token) && isTypeOrSpecifier(token, depth));
    });
}

bool Macros::isNamedConstant(std::string_view name) const
{
    for (const Outline::Declaration& declaration : m_outline.declarations) {
        if (!std::ranges::contains(declaration.names, name))
            continue;
        const std::string_view text = declaration.range.text();
        const std::vector<std::string_view> head = tokensIn(text.substr(0, text.find_first_of("={")));
        const bool isNumber = !contains(head, "*") && !contains(head, "[") && !contains(head, "(");
        return contains(head, "enum") || (isNumber && (contains(head, "const") || contains(head, "constexpr")));
    }
    static constexpr std::array libraryEndings{"_MAX", "_MIN", "_EPSILON", "INFINITY"};
    return looksLikeMacro(name)
        && (name.starts_with("M_") || name.starts_with("CUDART_")
            || std::ranges::any_of(libraryEndings, [&](const char* ending) { return name.ends_with(ending); }));
}

bool Macros::isTypeOrSpecifier(std::string_view name, int depth) const
{
    const std::span<const MacroDefinition> definitions = definitionsOf(name);
    if (definitions.empty())
        return isTypeWord(name) || isSpecifier(name);
    const auto fits = [&](const MacroDefinition& definition) {
        return !definition.takesArguments && std::ranges::all_of(definition.body, [&](std::string_view token) {
            return token == "std" || token == ":" || isTypeOrSpecifier(token, depth + 1);
        });
    };
    // An empty macro alone may as well stand for a statement.
    return depth < maxNesting && std::ranges::all_of(definitions, fits)
        && std::ranges::any_of(definitions, [](const MacroDefinition& one) { return !one.body.empty(); });
}

std::optional<std::vector<std::string_view>> Macros::choicesOf(std::string_view invocation) const
{
    const std::vector<std::string_view> written = tokensIn(invocation);
    Tokens tokens = written;
    for (int depth = 0; tokens.size() == 1 && depth < maxNesting; ++depth) {
        const std::span<const MacroDefinition> alias = definitionsOf(tokens[0]);
        if (alias.size() != 1 || varies(tokens[0]))
            return std::nullopt;
        tokens = withoutParentheses(alias.front().body);
    }
    if (tokens.size() < 4 || closingOf(tokens, 1) != tokens.size() - 1 || !hasOtherDefinition(tokens[0])
        || !std::ranges::all_of(definitionsOf(tokens[0]), selectsParameter))
        return std::nullopt;
    std::vector<std::string_view> choices;
    for (size_t at = 2; at < tokens.size(); at += 2) {
        if (at + 2 != tokens.size() && (at + 2 > tokens.size() || tokens[at + 1] != ","))
            return std::nullopt;
        choices.push_back(tokens[at]);
    }
    return choices;
}

bool Macros::canExpand(std::string_view invocation) const
{
    const auto namesNoMacro = [&](Tokens tokens) {
        return std::ranges::none_of(tokens, [&](std::string_view token) {
            return token == "#" || m_definitions.contains(token) || looksLikeMacro(token);
        });
    };
    const std::vector<std::string_view> tokens = tokensIn(invocation);
    const std::span<const MacroDefinition> definitions = definitionsOf(tokens.front());
    return definitions.size() == 1 && !varies(tokens.front()) && namesNoMacro(Tokens(tokens).subspan(1))
        && namesNoMacro(definitions.front().body);
}

} // namespace heddle
