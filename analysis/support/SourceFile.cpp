#include "SourceFile.h"

#include <algorithm>
#include <fmt/format.h>

namespace heddle {

SourceFile::SourceFile(std::string path, std::string text)
    : m_path(std::move(path))
    , m_text(std::move(text))
    , m_lineStarts{0}
{
    for (size_t at = m_text.find('\n'); at != std::string::npos; at = m_text.find('\n', at + 1))
        m_lineStarts.push_back(int(at + 1));
}

int SourceFile::lineOf(int offset) const
{
    return int(std::ranges::upper_bound(m_lineStarts, offset) - m_lineStarts.begin());
}

int SourceFile::lineStart(int offset) const
{
    return m_lineStarts[lineOf(offset) - 1];
}

std::string_view SourceFile::indentationAt(int offset) const
{
    const std::string_view line = std::string_view(m_text).substr(lineStart(offset));
    return line.substr(0, line.find_first_not_of(" \t"));
}

std::string_view SourceFile::newline() const
{
    const int second = m_lineStarts.size() > 1 ? m_lineStarts[1] : 0;
    return second >= 2 && m_text[second - 2] == '\r' ? "\r\n" : "\n";
}

std::string_view SourceRange::text() const
{
    return file && begin <= end ? std::string_view(file->text()).substr(begin, end - begin) : std::string_view();
}

bool SourceRange::contains(const SourceRange& other) const
{
    return file && file == other.file && begin <= other.begin && other.end <= end;
}

bool SourceRange::overlaps(const SourceRange& other) const
{
    return file && file == other.file && begin < other.end && other.begin < end;
}

std::string SourceRange::place() const
{
    return file ? fmt::format("{}:{}:{}", file->path(), line(), column()) : std::string();
}

} // namespace heddle
