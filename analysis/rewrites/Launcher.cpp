#include "Launcher.h"

#include "Overlap.h"
#include "TunedKernel.h"
#include "analysis/ir/Build.h"
#include "analysis/ir/Printer.h"
#include "analysis/ir/Scalar.h"

#include <algorithm>
#include <fmt/format.h>

namespace heddle {

namespace {

using Kind = Node::Kind;

constexpr size_t maxConditionWidth = 90;

/// The parts of a launch's configuration that the site gives, as the launcher's parameters.
std::vector<std::pair<std::string, std::string>> configurationOf(Draft draft)
{
    std::vector<std::pair<std::string, std::string>> parts{{"dim3", draft.grid->name}, {"dim3", draft.block->name}};
    if (draft.site->sharedBytes())
        parts.emplace_back("size_t", draft.freshName("sharedBytes"));
    if (draft.site->stream())
        parts.emplace_back("cudaStream_t", draft.freshName("stream"));
    return parts;
}

/// The plan was proved for one instantiation's types, and measured for its values.
std::vector<std::string> templateGuards(const Draft& draft)
{
    std::vector<std::string> guards;
    for (const TemplateArgument& argument : draft.kernel->templateArguments) {
        if (argument.isType)
            guards.push_back(fmt::format("std::is_same<{}, {}>::value", argument.parameter, argument.spelling));
        else
            guards.push_back(fmt::format("{} == {}", argument.parameter, argument.spelling));
    }
    return guards;
}

class LaunchEvaluator {
public:
    LaunchEvaluator(const Draft& draft, const LaunchValues& original,
                    const std::function<std::optional<uint64_t>(uint64_t)>& allocationOf)
        : m_allocationOf(allocationOf)
    {
        m_memory[draft.grid.get()] = bytesOf(original.grid);
        m_memory[draft.block.get()] = bytesOf(original.block);
        for (size_t index = 0; index < original.arguments.size(); ++index)
            m_memory[draft.kernel->parameters[index].get()] = original.arguments[index];
        for (const Realisation::Definition& definition : draft.real->launchValues)
            m_memory[definition.variable.get()] = bytesOf(definition);
    }

    Scalar valueOf(const NodePtr& expression) const
    {
        return evaluate(expression, [&](const NodePtr& node) { return lookUp(node); }).value_or(Scalar{});
    }

    Dim3 shapeOf(const NodePtr& vector) const
    {
        Dim3 shape{};
        m_memory.at(vector->variable.get()).copy(reinterpret_cast<char*>(shape.data()), sizeof shape);
        return shape;
    }

    std::string bytesOf(const Realisation::Definition& definition) const
    {
        if (!definition.value->is(Kind::Aggregate))
            return bytesOf(valueOf(definition.value).integer).substr(0, definition.variable->type->bytes);
        Dim3 shape{1, 1, 1};
        std::ranges::transform(definition.value->children, shape.begin(),
                               [&](const NodePtr& size) { return uint32_t(valueOf(size).integer); });
        return bytesOf(shape);
    }

private:
    template <class Value>
    static std::string bytesOf(const Value& value)
    {
        return {reinterpret_cast<const char*>(&value), sizeof value};
    }

    std::optional<Scalar> lookUp(const NodePtr& node) const
    {
        if (node->is(Kind::Call, separateAllocations))
            return integerScalar(areSeparate(size_t(node->child(0)->integer), node->child(1)->children), node->type);
        int64_t offset = 0;
        NodePtr object = node;
        for (; object->is(Kind::Member); object = unwrapped(object->child(0)))
            offset += object->integer;
        const auto bytes = m_memory.find(object->variable.get());
        return bytes == m_memory.end() ? std::nullopt
                                       : std::optional(scalarAt(bytes->second.data() + offset, node->type));
    }

    bool areSeparate(size_t writtenCount, const std::vector<NodePtr>& pointers) const
    {
        std::set<uint64_t> written;
        for (size_t index = 0; index < pointers.size(); ++index) {
            const auto address = uint64_t(valueOf(pointers[index]).integer);
            if (address == 0)
                continue;
            const std::optional<uint64_t> base = m_allocationOf(address);
            if (!base || written.contains(*base))
                return false;
            if (index < writtenCount)
                written.insert(*base);
        }
        return true;
    }

    const std::function<std::optional<uint64_t>(uint64_t)>& m_allocationOf;
    std::map<const Variable*, std::string> m_memory;
};

} // namespace

std::string launcherHead(const Draft& draft, const SiteText& text, const LauncherNames& names)
{
    std::string configuration;
    for (const auto& [type, name] : configurationOf(draft))
        configuration += fmt::format("{} {}, ", type, name);
    const SourceRange& kernel = draft.kernel->range;
    const std::string parameters = dedented(replacedAll(text.parameters.text(), "__grid_constant__", ""),
                                            kernel.file->indentationAt(kernel.begin));
    const std::string_view templateHead = trimmed(draft.kernel->templateHead.text());
    return fmt::format("{}{}static void {}({}{})", templateHead, templateHead.empty() ? "" : "\n", names.launcher,
                       configuration, parameters);
}

std::string launcherDefinition(const Draft& draft, const SiteText& text, const LauncherNames& names)
{
    const Function& kernel = *draft.kernel;
    const std::string unit = indentUnitOf(kernel);
    std::vector<std::string> templateArguments;
    std::vector<std::string> arguments;
    std::vector<std::string> configuration;
    std::ranges::transform(kernel.templateArguments, std::back_inserter(templateArguments),
                           &TemplateArgument::parameter);
    std::ranges::transform(kernel.parameters, std::back_inserter(arguments), &Variable::name);
    for (const auto& [type, name] : configurationOf(draft))
        configuration.push_back(name);
    const auto launch = [&](const std::string& name) {
        const std::string list = kernel.isTemplate ? fmt::format("<{}>", fmt::join(templateArguments, ", ")) : "";
        return fmt::format("{}{}<<<{}>>>({});", name, list, fmt::join(configuration, ", "), fmt::join(arguments, ", "));
    };
    // A parameter may hide the kernel's name.
    const std::string fallback =
        launch(std::ranges::count(arguments, kernel.name) > 0 ? "::" + kernel.scope + kernel.name : kernel.name);

    if (draft.real->block) {
        configuration[0] = describe(draft.real->grid);
        configuration[1] = describe(draft.real->block);
    }
    std::ranges::transform(draft.real->extraParameters, std::inserter(arguments, arguments.begin()),
                           [](const Realisation::Definition& extra) { return describe(extra.value); });
    std::string body;
    for (const auto& [variable, value] : draft.real->launchValues)
        body += "\n" + describe(build::declare("const " + variable->type->spelling, variable, value));

    // The driver is asked last, and only if all else holds.
    std::vector<std::string> guards = templateGuards(draft);
    std::vector<NodePtr> tests = draft.real->guards;
    std::ranges::stable_partition(tests, [](const NodePtr& test) { return !test->is(Kind::Call); });
    for (const NodePtr& test : tests)
        guards.push_back(test->is(Kind::Call) ? replacedAll(describe(test), separateAllocations, names.overlapTest)
                                              : describe(test));
    std::string condition;
    for (const std::string& guard : guards) {
        const size_t width = condition.size() - (condition.rfind('\n') + 1) + guard.size();
        condition += (condition.empty() ? "" : width > maxConditionWidth ? "\n    && " : " && ") + guard;
    }
    body += guards.empty()
        ? "\n" + launch(names.tunedKernel)
        : fmt::format("\nif ({0})\n{1}{2}\nelse\n{1}{3}", condition, unit, launch(names.tunedKernel), fallback);

    const bool hasBraceOnOwnLine = kernel.body->range.line() > text.parameters.lastLine();
    const std::string comment = guards.empty()
        ? ""
        : fmt::format("// Falls back to {} where an assumption of {} fails.\n", kernel.name, names.tunedKernel);
    return comment + launcherHead(draft, text, names) + (hasBraceOnOwnLine ? "\n{" : " {") + indented(body, unit)
        + "\n}";
}

std::optional<LaunchValues> evaluateLaunch(const Draft& draft, const LaunchValues& original,
                                           const std::function<std::optional<uint64_t>(uint64_t)>& allocationOf)
{
    const LaunchEvaluator evaluator(draft, original, allocationOf);
    if (!std::ranges::all_of(draft.real->guards,
                             [&](const NodePtr& guard) { return evaluator.valueOf(guard).isTrue(); }))
        return std::nullopt;
    LaunchValues tuned{draft.real->block ? evaluator.shapeOf(draft.real->grid) : original.grid,
                       draft.real->block ? evaluator.shapeOf(draft.real->block) : original.block,
                       {}};
    for (const Realisation::Definition& extra : draft.real->extraParameters)
        tuned.arguments.push_back(evaluator.bytesOf(extra));
    tuned.arguments.insert(tuned.arguments.end(), original.arguments.begin(), original.arguments.end());
    for (const NodePtr& extent : draft.real->extents)
        tuned.logicalThreads *= double(evaluator.valueOf(extent).integer);
    return tuned;
}

} // namespace heddle
