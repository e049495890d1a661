#include "Realisation.h"

#include "Jam.h"
#include "ThreadPlacement.h"
#include "analysis/ir/Build.h"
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

struct TableCode {
    std::string opening;
    std::string closing;
};

/// Sends the additions to private tables through a function that chooses between the block's copy and the array.
TableCode realiseTables(Draft& draft, const std::string& unit)
{
    // As an atomic, it counts as a write that each item must make for itself.
    static const Function addition{.returnType = types::none(), .intrinsic = Intrinsic::Atomic};
    TableCode code;
    if (draft.tables.empty())
        return code;
    const std::string rank = rankInBlock(*draft.mapping);
    const std::string threads = draft.freshName("blockThreads");
    code.opening = fmt::format("\nconstexpr int {} = {};", threads, volumeOf(draft.mapping->block));
    const std::string entry = draft.freshName("entry");
    const std::string amount = draft.freshName("amount");
    for (const PrivateTable& table : draft.tables) {
        const std::string stem(wordsIn(table.root.name).back());
        const std::string copy = draft.freshName(stem + "_block");
        const std::string size = draft.freshName(stem + "_entries");
        const std::string add = draft.freshName(stem + "_add");
        const std::string each =
            fmt::format("for (unsigned {0} = {1}; {0} < {2}; {0} += {3})", entry, rank, size, threads);
        code.opening += fmt::format(
            "\nconstexpr unsigned {size} = {entries};\n__shared__ {type} {copy}[{size}];\n{each}\n"
            "{unit}{copy}[{entry}] = 0;\nconst auto {add} = [&](long long {entry}, {type} {amount}) {{\n"
            "{unit}if ({entry} >= 0 && {entry} < {size})\n{unit}{unit}atomicAdd(&{copy}[{entry}], {amount});\n"
            "{unit}else\n{unit}{unit}atomicAdd(&{array}[{entry}], {amount});\n}};",
            fmt::arg("size", size), fmt::arg("entries", table.entries), fmt::arg("type", table.root.element->spelling),
            fmt::arg("copy", copy), fmt::arg("each", each), fmt::arg("unit", unit), fmt::arg("entry", entry),
            fmt::arg("add", add), fmt::arg("amount", amount), fmt::arg("array", table.root.name));
        // An entry that nothing was added to may lie outside the array.
        code.closing += fmt::format("\n{0}\n{1}if ({2}[{3}] != 0) atomicAdd(&{4}[{3}], {2}[{3}]);", each, unit, copy,
                                    entry, table.root.name);
        draft.body = replaceTopDown(draft.body, [&](const NodePtr& node) -> NodePtr {
            if (!table.additions.contains(node->id))
                return nullptr;
            const NodePtr index = indexAddedAt(*node);
            return build::call(add, types::none(), {index ? index : build::literal(0), node->child(1)}, &addition);
        });
    }
    return {code.opening + "\n__syncthreads();", "\n\n__syncthreads();" + code.closing};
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
    real.body = "{" + indented(opening + "\n\n" + *items + tables.closing, unit) + "\n}";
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
