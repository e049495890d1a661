#include "SourceMap.h"

#include <algorithm>

namespace heddle {

namespace {

bool looksLikeMacro(std::string_view word)
{
    const auto isLower = [](char character) { return character >= 'a' && character <= 'z'; };
    return word.size() > 2 && !(word[0] >= '0' && word[0] <= '9') && std::ranges::none_of(word, isLower);
}

} // namespace

SourceMap::SourceMap(CXTranslationUnit unit, Program& program, int addedBytes)
    : m_unit(unit)
    , m_program(program)
    , m_addedBytes(addedBytes)
{
}

const SourceFile* SourceMap::fileFor(CXFile file)
{
    if (!file)
        return nullptr;
    const SourceFile*& known = m_files[file];
    if (known)
        return known;
    const std::string path = toString(clang_getFileName(file));
    const auto found = std::ranges::find(m_program.files, path, &SourceFile::path);
    if (found != m_program.files.end())
        return known = &*found;
    size_t size = 0;
    const char* text = clang_getFileContents(m_unit, file, &size);
    return known = &m_program.files.emplace_back(path, text ? std::string(text, size) : std::string());
}

SourceRange SourceMap::pointAt(CXSourceLocation location)
{
    CXFile file = nullptr;
    unsigned offset = 0;
    clang_getFileLocation(location, &file, nullptr, nullptr, &offset);
    const SourceFile* source = fileFor(file);
    const int point = std::max(int(offset) - (source == &m_program.mainFile() ? m_addedBytes : 0), 0);
    return {source, point, point};
}

SourceRange SourceMap::rangeOf(CXSourceRange range)
{
    const SourceRange begin = pointAt(clang_getRangeStart(range));
    const SourceRange end = pointAt(clang_getRangeEnd(range));
    return begin.file == end.file ? SourceRange{begin.file, begin.begin, end.end} : SourceRange{};
}

SourceRange SourceMap::nameRangeOf(CXCursor declaration)
{
    const std::string name = nameOf(declaration);
    SourceRange range = pointAt(clang_getCursorLocation(declaration));
    range.end += int(name.size());
    return !name.empty() && range.text() == name && !invocationAt(range.file, range.begin) ? range : SourceRange{};
}

std::string SourceMap::literalAt(CXCursor cursor)
{
    CXFile file = nullptr;
    unsigned offset = 0;
    clang_getSpellingLocation(clang_getCursorLocation(cursor), &file, nullptr, nullptr, &offset);
    size_t size = 0;
    const char* text = file ? clang_getFileContents(m_unit, file, &size) : nullptr;
    std::string number;
    for (size_t at = offset; text && at < size; ++at) {
        const char* exponents = number.starts_with("0x") || number.starts_with("0X") ? "pP" : "eE";
        const bool isExponentSign = (text[at] == '+' || text[at] == '-') && !number.empty()
            && std::string_view(exponents).find(number.back()) != std::string_view::npos;
        if (!isIdentifierCharacter(text[at]) && text[at] != '.' && text[at] != '\'' && !isExponentSign)
            break;
        number += text[at];
    }
    return number;
}

void SourceMap::addInvocation(const SourceRange& range)
{
    std::vector<SourceRange>& invocations = m_invocations[range.file];
    if (invocations.empty() || range.begin >= invocations.back().end)
        invocations.push_back(range);
}

SourceRange SourceMap::invocationAt(const SourceFile* file, int offset) const
{
    const auto invocations = m_invocations.find(file);
    if (invocations == m_invocations.end())
        return {};
    const auto found = std::ranges::upper_bound(invocations->second, offset, {}, &SourceRange::end);
    return found != invocations->second.end() && found->begin <= offset ? *found : SourceRange{};
}

SourceRange SourceMap::widened(SourceRange range) const
{
    const SourceRange first = invocationAt(range.file, range.begin);
    const SourceRange last = invocationAt(range.file, range.end - 1);
    if (first)
        range = {range.file, first.begin, std::max(range.end, first.end)};
    if (last)
        range = {range.file, std::min(range.begin, last.begin), std::max(range.end, last.end)};
    return range;
}

bool SourceMap::canExpand(const SourceRange& invocation) const
{
    const auto& macros = m_program.outline.macros;
    const auto namesOnlyItself = [&](std::string_view text) {
        const std::vector<std::string_view> words = wordsIn(text);
        return text.find('#') == std::string_view::npos
            && std::none_of(words.begin() + 1, words.end(),
                            [&](std::string_view word) { return macros.contains(word) || looksLikeMacro(word); });
    };
    const std::string_view name = wordsIn(invocation.text()).front();
    return macros.count(name) == 1 && namesOnlyItself(invocation.text())
        && namesOnlyItself(macros.find(name)->second.text());
}

SourceRange SourceMap::unseenCodeIn(const SourceRange& range) const
{
    const Outline& outline = m_program.outline;
    for (const SourceRange& inactive : outline.inactive) {
        if (inactive.overlaps(range))
            return inactive;
    }
    std::vector<std::string_view> words = wordsIn(range.text());
    std::set<std::string_view> macros;
    for (size_t index = 0; index < words.size(); ++index) {
        const std::string_view word = words[index];
        if (word == "constexpr" && index > 0 && words[index - 1] == "if")
            return range;
        const auto definition = outline.macros.find(word);
        if (definition == outline.macros.end() || !macros.insert(word).second)
            continue;
        std::ranges::copy(wordsIn(definition->second.text()), std::back_inserter(words));
        const std::string otherDefinition = "#define" + std::string(word) + "(";
        for (const SourceRange& inactive : outline.inactive) {
            if (inactive.text().find(word) != std::string_view::npos
                && withoutSpaces(inactive.text()).find(otherDefinition) != std::string::npos
                && definition->second.text().substr(word.size()).starts_with('('))
                return inactive;
        }
    }
    return {};
}

} // namespace heddle
