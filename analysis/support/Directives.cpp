#include "Directives.h"

#include "Text.h"

#include <algorithm>
#include <utility>

namespace heddle {

std::vector<SourceRange> directivesIn(const SourceFile& file)
{
    std::vector<SourceRange> directives;
    const std::string& text = file.text();
    const int size = int(text.size());
    int begin = -1;
    for (int at = 0; at < size; ++at) {
        const std::string_view ahead = std::string_view(text).substr(at, 2);
        if (ahead == "/*" || ahead == "//") {
            const size_t end = ahead == "/*" ? text.find("*/", at + 2) : text.find('\n', at);
            at = end == std::string::npos ? size : int(end) + (ahead == "/*" ? 1 : -1);
        } else if (text[at] == '\\') {
            at += text[at + 1] == '\r' ? 2 : 1;
        } else if (text[at] == '"' || ahead == "'\"" || ahead == "'#" || ahead == "'\\") {
            at = closingQuoteOf(text, at);
        } else if (text[at] == '#' && begin < 0) {
            begin = at;
        }
        if (begin >= 0 && (at + 1 >= size || text[at + 1] == '\n'))
            directives.push_back({&file, std::exchange(begin, -1), std::min(at + 1, size)});
    }
    return directives;
}

} // namespace heddle
