#include "TunedKernel.h"

#include "analysis/ir/DeviceSource.h"
#include "analysis/ir/Printer.h"

#include <algorithm>
#include <fmt/format.h>

namespace heddle {

namespace {

// 255 registers for each of this many threads always fit a multiprocessor, so smaller blocks need no bound.
constexpr uint64_t threadsThatAlwaysFit = 256;

std::string_view indentationOf(const SourceRange& range)
{
    return range.file->indentationAt(range.begin);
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

std::optional<std::string> printBody(const Draft& draft)
{
    const std::string unit = indentUnitOf(*draft.kernel);
    std::optional<std::string> body = print(draft.body, unit);
    if (!body || draft.prologue.empty())
        return body;
    std::string prologue;
    for (const NodePtr& statement : draft.prologue)
        prologue += "\n" + unit + describe(statement);
    const size_t lineEnd = std::min(body->find_first_of("\r\n"), body->size());
    const std::string_view restOfLine = trimmed(std::string_view(*body).substr(1, lineEnd - 1));
    const bool standsAlone = restOfLine.empty() || restOfLine.starts_with("//");
    return body->insert(standsAlone ? lineEnd : 1, prologue + "\n");
}

std::vector<TextEdit> kernelEdits(const Draft& draft, const std::string& name, const std::string& body)
{
    const Function& kernel = *draft.kernel;
    std::vector<TextEdit> edits;
    std::string bounds;
    if (draft.mapping && volumeOf(draft.mapping->block) > threadsThatAlwaysFit)
        bounds = fmt::format("__launch_bounds__({}) ", volumeOf(draft.mapping->block));
    if (draft.mapping && kernel.launchBounds) {
        const int next = skipTrivia(kernel.range.file->text(), kernel.launchBounds.end);
        edits.push_back({kernel.launchBounds.begin, next, ""});
    }
    edits.push_back({kernel.nameRange.begin, kernel.nameRange.end, bounds + name});

    for (const Draft::Definition& extra : draft.extraParameters) {
        const int first = skipTrivia(kernel.range.file->text(), kernel.nameRange.end) + 1;
        edits.push_back({first, first, fmt::format("{} {}, ", extra.variable->type->spelling, extra.variable->name)});
    }
    for (const VariablePtr& parameter : kernel.parameters) {
        if (draft.restricted.contains(parameter.get()))
            edits.push_back({parameter->nameRange.begin, parameter->nameRange.begin, "__restrict__ "});
    }
    const SourceRange& braces = kernel.body->range;
    if (draft.body != kernel.body || !draft.prologue.empty() || body != print(kernel.body))
        edits.push_back({braces.begin, braces.end, indented(body, indentationOf(braces))});
    return edits;
}

std::string kernelDefinition(const Draft& draft, const std::string& name, const std::string& body)
{
    const SourceRange& range = draft.kernel->range;
    return applyEdits(range.text(), kernelEdits(draft, name, body), range.begin);
}

DeviceUnit originalUnit(const Program& program, const Function& kernel)
{
    std::string name = kernel.qualifiedName();
    if (std::ranges::count(program.kernels, name, &Function::qualifiedName) > 1) {
        std::vector<std::string> types;
        for (const VariablePtr& parameter : kernel.parameters)
            types.push_back(parameter->type->spelling);
        name = fmt::format("static_cast<void (*)({})>(&{})", fmt::join(types, ", "), name);
    }
    return {deviceSource(program, kernel), name};
}

DeviceUnit draftUnit(const Draft& draft)
{
    return draftUnit(draft, *printBody(draft), {});
}

DeviceUnit draftUnit(const Draft& draft, const std::string& body, FileEdits edits)
{
    // Under a name of its own, no overload can hide it. The original shrinks to a declaration.
    const Function& kernel = *draft.kernel;
    const std::string name = "heddle_variant";
    edits[kernel.range.file].push_back(
        {kernel.range.end, kernel.range.end, "\n" + kernelDefinition(draft, name, body)});
    edits[kernel.range.file].push_back({kernel.body->range.begin, kernel.body->range.end, ";"});
    return {deviceSource(*draft.program, kernel, edits), kernel.scope + name + kernel.templateArgumentList()};
}

} // namespace heddle
