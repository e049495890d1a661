#include "TunedKernel.h"

#include "analysis/ir/DeviceSource.h"
#include "analysis/ir/Printer.h"

#include <algorithm>
#include <fmt/format.h>

namespace heddle {

namespace {

// 255 registers for each of this many threads always fit a multiprocessor, so smaller blocks need no bound.
constexpr uint64_t threadsThatAlwaysFit = 256;

} // namespace

std::vector<TextEdit> kernelEdits(const Draft& draft, const std::string& name)
{
    const Function& kernel = *draft.kernel;
    const Realisation& real = *draft.real;
    std::vector<TextEdit> edits;
    std::string bounds;
    if (real.maxThreads > threadsThatAlwaysFit)
        bounds = fmt::format("__launch_bounds__({}) ", real.maxThreads);
    if (draft.residentBlocks > 0)
        bounds = fmt::format("__launch_bounds__({}, {}) ", real.maxThreads, draft.residentBlocks);
    if (real.block && kernel.launchBounds) {
        const int next = skipTrivia(kernel.range.file->text(), kernel.launchBounds.end);
        edits.push_back({kernel.launchBounds.begin, next, ""});
    }
    edits.push_back({kernel.nameRange.begin, kernel.nameRange.end, bounds + name});

    for (const Realisation::Definition& extra : real.extraParameters) {
        const int first = skipTrivia(kernel.range.file->text(), kernel.nameRange.end) + 1;
        edits.push_back({first, first, fmt::format("{} {}, ", extra.variable->type->spelling, extra.variable->name)});
    }
    for (const VariablePtr& parameter : kernel.parameters) {
        const int start = parameter->declaration.begin;
        if (parameter->type->isConst && draft.assignedParameters.contains(parameter.get()))
            edits.push_back({start, start + int(std::string_view("const ").size()), ""});
        if (draft.restricted.contains(parameter.get()))
            edits.push_back({parameter->nameRange.begin, parameter->nameRange.begin, "__restrict__ "});
    }
    const SourceRange& braces = kernel.body->range;
    if (real.body != print(kernel.body))
        edits.push_back({braces.begin, braces.end, indented(real.body, braces.file->indentationAt(braces.begin))});
    return edits;
}

std::string kernelDefinition(const Draft& draft, const std::string& name)
{
    const SourceRange& range = draft.kernel->range;
    return applyEdits(range.text(), kernelEdits(draft, name), range.begin);
}

DeviceUnit originalUnit(const Program& program, const Function& kernel)
{
    std::string name = kernel.qualifiedName();
    if (std::ranges::count(program.kernels, name, &Function::qualifiedName) > 1) {
        std::vector<std::string> types;
        types.reserve(kernel.parameters.size());
        for (const VariablePtr& parameter : kernel.parameters)
            types.push_back(parameter->type->spelling);
        name = fmt::format("static_cast<void (*)({})>(&{})", fmt::join(types, ", "), name);
    }
    return {deviceSource(program, kernel), name};
}

DeviceUnit draftUnit(const Draft& draft, FileEdits edits)
{
    // Under a name of its own, no overload can hide it. The original shrinks to a declaration.
    const Function& kernel = *draft.kernel;
    const std::string name = "heddle_variant";
    const std::string added =
        fmt::format("\n{}\n{}", fmt::join(draft.real->helpers, "\n"), kernelDefinition(draft, name));
    edits[kernel.range.file].push_back({kernel.range.end, kernel.range.end, added});
    edits[kernel.range.file].push_back({kernel.body->range.begin, kernel.body->range.end, ";"});
    return {deviceSource(*draft.program, kernel, edits), kernel.scope + name + kernel.templateArgumentList()};
}

} // namespace heddle
