#include "SourceMap.h"

#include <algorithm>
#include <utility>

namespace heddle {

namespace {

bool isInExpansion(CXSourceLocation location)
{
    std::pair<CXFile, unsigned> spelled;
    std::pair<CXFile, unsigned> placed;
    clang_getSpellingLocation(location, &spelled.first, nullptr, nullptr, &spelled.second);
    clang_getFileLocation(location, &placed.first, nullptr, nullptr, &placed.second);
    return spelled != placed;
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
    fileFor(file);
    return userPointAt(file, offset);
}

SourceRange SourceMap::userPointAt(CXFile file, unsigned offset) const
{
    const auto known = m_files.find(file);
    const SourceFile* source = known == m_files.end() ? nullptr : known->second;
    const int point = std::max(int(offset) - (source == &m_program.mainFile() ? m_addedBytes : 0), 0);
    return {source, point, point};
}

SourceRange SourceMap::rangeOf(CXSourceRange range)
{
    const SourceRange begin = pointAt(clang_getRangeStart(range));
    SourceRange end = pointAt(clang_getRangeEnd(range));
    // An argument that one macro's body hands to another macro ends, for libclang, where the invocation begins.
    const SourceRange invocation = invocationAt(end.file, end.end);
    if (invocation && invocation.begin == end.end && isInExpansion(clang_getRangeEnd(range)))
        end = invocation;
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
            && std::string_view(exponents).contains(number.back());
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

} // namespace heddle
