#include "Realisation.h"

#include "HaloTiles.h"
#include "Jam.h"
#include "ThreadPlacement.h"
#include "TransposedStores.h"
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

/// `left = !isInterior && i == 0 ? i : i - 1`, `x = isInterior ? i + 1 : min(i + 1, n)`
NodePtr withInteriorValues(const NodePtr& body, const Interior& interior, const VariablePtr& flag)
{
    return replaceTopDown(body, [&](const NodePtr& node) -> NodePtr {
        const auto found = interior.values.find(node->id);
        if (found == interior.values.end())
            return nullptr;
        const NodePtr& value = found->second;
        if (!value->is(Node::Kind::Literal) || value->type != types::boolean())
            return build::conditional(build::use(flag), value, node);
        return value->integer != 0 ? build::binary("||", build::use(flag), node)
                                   : build::binary("&&", build::unary("!", build::use(flag), types::boolean()), node);
    });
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
    // These need a body that never returns, or one that is compiled twice.
    const bool isJammed = draft.itemCount() > 1 || !draft.tables.empty() || !draft.staging.loops.empty()
        || !draft.transposedStores.empty() || draft.interior.test || !draft.halos.empty()
        || (draft.mapping && draft.mapping->maxBlocks > 0);
    JamInput input{.escaped = isJammed ? draft.facts().escaped : std::set<const Variable*>(), .printNode = printNode};
    if (draft.interior.test || !draft.halos.empty()) {
        input.isInterior = build::variable(draft.freshName("isInterior"), types::boolean());
        draft.body = withInteriorValues(draft.body, draft.interior, input.isInterior);
    }
    Realisation real;
    const ThreadPlacement placement = placeThreads(draft, real, isJammed);
    real.guards = draft.guards;
    input.interiorTest = draft.interior.test;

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
    const TableCode tiles = realiseTransposedStores(draft, real, placement);
    const HaloCode halos = realiseHalos(draft, real, placement, input.isInterior);
    input.blockOpening = halos.fill;
    const Refusable<std::string> items = jam(draft, real, placement, input);
    if (!items)
        return items.error();
    const std::string opening =
        lines(draft.prologue) + lines(placement.constants) + tables.opening + tiles.opening + halos.declarations;
    const std::string work = placement.tileLoop.empty() ? *items : placement.tileLoop + " " + braced(*items, unit);
    real.body = braced(trimmed(opening + "\n\n" + work + tiles.closing + tables.closing), unit);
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
