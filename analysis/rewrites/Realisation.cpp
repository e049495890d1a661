#include "Realisation.h"

#include "Jam.h"
#include "ThreadPlacement.h"
#include "analysis/ir/Printer.h"

#include <algorithm>
#include <fmt/format.h>

namespace heddle {

namespace {

std::string_view indentationOf(const SourceRange& range)
{
    return range.file->indentationAt(range.begin);
}

std::string lines(const std::vector<NodePtr>& statements)
{
    std::string text;
    for (const NodePtr& statement : statements)
        text += "\n" + describe(statement);
    return text;
}

/// Puts `opening`, whose lines each begin with a line break, after a body's brace.
std::string withOpening(std::string body, const std::string& opening, const std::string& unit)
{
    const size_t lineEnd = std::min(body.find_first_of("\r\n"), body.size());
    const std::string_view restOfLine = trimmed(std::string_view(body).substr(1, lineEnd - 1));
    const bool standsAlone = restOfLine.empty() || restOfLine.starts_with("//");
    return opening.empty() ? body : body.insert(standsAlone ? lineEnd : 1, indented(opening, unit) + "\n");
}

} // namespace

std::string indentUnitOf(const Function& kernel)
{
    const std::string_view outer = indentationOf(kernel.range);
    for (const NodePtr& statement : kernel.body->children) {
        if (statement->range && indentationOf(statement->range).size() > outer.size())
            return std::string(indentationOf(statement->range).substr(outer.size()));
    }
    return "    ";
}

Refusable<Realisation> realise(Draft draft, const PrintNode& printNode)
{
    const std::string unit = indentUnitOf(*draft.kernel);
    const bool isJammed = draft.merge || !draft.tables.empty() || !draft.staging.loops.empty()
        || (draft.mapping && volumeOf(draft.mapping->items) > 1);
    const std::set<const Variable*> escaped = isJammed ? draft.facts().escaped : std::set<const Variable*>();
    Realisation real;
    const ThreadPlacement placement = placeThreads(draft, real, isJammed);
    real.guards = draft.guards;

    if (!isJammed) {
        std::vector<NodePtr> opening = draft.prologue;
        std::ranges::copy(placement.coordinates, std::back_inserter(opening));
        if (placement.extentTest)
            opening.push_back(placement.extentTest);
        const std::optional<std::string> body = printNode(draft.body);
        if (!body)
            return unprintable(draft.kernel->nameRange);
        real.body = withOpening(*body, lines(opening), unit);
        return real;
    }

    const TableCode tables = realiseTables(draft, unit);
    const Refusable<std::string> items = jam(draft, placement, escaped, printNode);
    if (!items)
        return items.error();
    const std::string opening = lines(draft.prologue) + lines(placement.constants) + tables.opening;
    real.body = braced(opening.substr(1) + "\n\n" + *items + tables.closing, unit);
    return real;
}

Refusable<Draft> realised(Draft draft)
{
    const std::string unit = indentUnitOf(*draft.kernel);
    Refusable<Realisation> real = realise(draft, [&](const NodePtr& node) { return print(node, unit); });
    if (!real)
        return real.error();
    draft.real = std::make_shared<const Realisation>(std::move(*real));
    return draft;
}

} // namespace heddle
