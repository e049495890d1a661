#include "LineDiff.h"

#include <algorithm>
#include <dtl/dtl.hpp>
#include <fmt/format.h>
#include <span>
#include <utility>

namespace heddle {

namespace {

constexpr ptrdiff_t contextLines = 3;

std::vector<std::string_view> linesOf(std::string_view text)
{
    std::vector<std::string_view> lines;
    while (!text.empty()) {
        lines.push_back(text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1));
        text.remove_prefix(lines.back().size());
    }
    return lines;
}

std::string patchLine(char mark, std::string_view line)
{
    if (line.empty())
        return {};
    return fmt::format("{}{}{}", mark, line, line.ends_with('\n') ? "" : "\n\\ No newline at end of file\n");
}

std::string hunkOf(std::span<const DiffRow> rows)
{
    std::string body;
    std::string added;
    int beforeCount = 0;
    int afterCount = 0;
    for (const DiffRow& row : rows) {
        beforeCount += !row.before.empty();
        afterCount += !row.after.empty();
        if (row.isChange()) {
            body += patchLine('-', row.before);
            added += patchLine('+', row.after);
        } else {
            body += std::exchange(added, {}) + patchLine(' ', row.before);
        }
    }
    // An empty range is named by the line before it.
    const auto range = [](int last, int count) { return fmt::format("{},{}", last - std::max(count - 1, 0), count); };
    return fmt::format("@@ -{} +{} @@\n{}{}", range(rows.back().beforeNumber, beforeCount),
                       range(rows.back().afterNumber, afterCount), body, added);
}

} // namespace

std::vector<DiffRow> sideBySide(std::string_view before, std::string_view after)
{
    dtl::Diff<std::string_view> diff(linesOf(before), linesOf(after));
    diff.compose();

    // In each run of changes, removed and added lines fill the same rows from the top.
    std::vector<DiffRow> rows;
    size_t nextBefore = 0;
    size_t nextAfter = 0;
    for (const auto& [line, change] : diff.getSes().getSequence()) {
        if (change.type == dtl::SES_COMMON) {
            rows.push_back({line, line});
            nextBefore = nextAfter = rows.size();
            continue;
        }
        const bool isRemoved = change.type == dtl::SES_DELETE;
        size_t& next = isRemoved ? nextBefore : nextAfter;
        if (next == rows.size())
            rows.emplace_back();
        (isRemoved ? rows[next].before : rows[next].after) = line;
        ++next;
    }
    DiffRow last;
    for (DiffRow& row : rows) {
        row.beforeNumber = last.beforeNumber + !row.before.empty();
        row.afterNumber = last.afterNumber + !row.after.empty();
        last = row;
    }
    return rows;
}

std::string unifiedDiff(std::string_view before, std::string_view after, const std::string& fileName)
{
    const std::vector<DiffRow> rows = sideBySide(before, after);
    const auto changeFrom = [&](auto row) { return std::ranges::find_if(row, rows.end(), &DiffRow::isChange); };
    std::string hunks;
    for (auto first = changeFrom(rows.begin()); first != rows.end();) {
        auto last = first;
        auto next = changeFrom(last + 1);
        for (; next != rows.end() && next - last <= 2 * contextLines + 1; next = changeFrom(last + 1))
            last = next;
        hunks += hunkOf({first - std::min(contextLines, first - rows.begin()),
                         last + std::min(contextLines + 1, rows.end() - last)});
        first = next;
    }
    if (hunks.empty())
        return {};
    // The tab ends a name that holds spaces; quotes keep a line break in it from starting a line of the patch.
    const auto named = [&](const std::string& folder) {
        const bool isPlain = fileName.find_first_of("\t\r\n\"\\") == std::string::npos;
        return isPlain ? folder + fileName + '\t' : fmt::format("{:?}", folder + fileName);
    };
    return fmt::format("--- {}\n+++ {}\n{}", named("a/"), named("b/"), hunks);
}

} // namespace heddle
