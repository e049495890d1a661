#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace heddle {

/// A file's bytes, in whatever encoding they were saved.
class SourceFile {
public:
    SourceFile(std::string path, std::string text);

    const std::string& path() const { return m_path; }
    const std::string& text() const { return m_text; }

    /// Lines and columns count from 1; columns count bytes.
    int lineOf(int offset) const;
    int columnOf(int offset) const { return offset - lineStart(offset) + 1; }
    int lineStart(int offset) const;
    std::string_view indentationAt(int offset) const;
    std::string_view newline() const;

private:
    std::string m_path;
    std::string m_text;
    std::vector<int> m_lineStarts;
};

/// The bytes [begin, end) of a file, or nowhere.
struct SourceRange {
    const SourceFile* file = nullptr;
    int begin = 0;
    int end = 0;

    explicit operator bool() const { return file != nullptr; }
    bool operator==(const SourceRange&) const = default;

    std::string_view text() const;
    int line() const { return file ? file->lineOf(begin) : 0; }
    int lastLine() const { return file ? file->lineOf(end) : 0; }
    int column() const { return file ? file->columnOf(begin) : 0; }
    bool contains(const SourceRange& other) const;
    bool overlaps(const SourceRange& other) const;
    /// `path:line:column`, as compilers print it.
    std::string place() const;
};

} // namespace heddle
