#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace heddle {

/// One row of two texts side by side. The lines keep their endings, so an empty one stands for none.
struct DiffRow {
    std::string_view before;
    std::string_view after;
    int beforeNumber = 0; ///< of the last line so far, counting from 1
    int afterNumber = 0;

    bool isChange() const { return before != after; }
};

/// The rows point into the texts.
std::vector<DiffRow> sideBySide(std::string_view before, std::string_view after);

/// A unified diff for `patch -p1` and `git apply`, byte for byte. Empty if the texts are the same.
std::string unifiedDiff(std::string_view before, std::string_view after, const std::string& fileName);

} // namespace heddle
