#include "Launcher.h"

#include "LauncherHelpers.h"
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

std::vector<Realisation::Definition> launchValuesOf(const Draft& draft)
{
    std::vector<Realisation::Definition> values;
    values.reserve(draft.extras.values.size() + draft.real->launchValues.size());
    for (const auto& [variable, value] : draft.extras.values)
        values.push_back({variable, value});
    std::ranges::copy(draft.real->launchValues, std::back_inserter(values));
    return values;
}

bool isTrueInEveryBuild(const NodePtr& guard)
{
    const auto isNumber = [](const NodePtr& side) { return side->is(Kind::Literal); };
    const bool comparesNumbers = guard->is(Kind::Binary) && std::ranges::all_of(guard->children, isNumber);
    return comparesNumbers && evaluate(guard).value_or(Scalar{}).isTrue();
}

/// A long list of footprints takes a line for each.
std::string guardText(const NodePtr& guard)
{
    std::string text = describe(guard);
    if (helperCalledBy(*guard) != LauncherHelper::SeparateFootprints || text.size() <= maxConditionWidth)
        return text;
    return replacedAll(text, "}, {",
                       "},\n" + std::string(std::string_view("    && ").size() + text.find('{') + 1, ' ') + "{");
}

/// Joined by `&&` in lines that are not too long.
std::string conjunctionOf(const std::vector<std::string>& tests)
{
    std::string text;
    for (const std::string& test : tests) {
        const size_t width = text.size() - (text.rfind('\n') + 1) + test.size();
        text += (text.empty() ? "" : width > maxConditionWidth ? "\n    && " : " && ") + test;
    }
    return text;
}

std::vector<std::string> testsIn(const NodePtr& condition)
{
    if (!condition->is(Kind::Binary, "&&"))
        return {describe(condition)};
    std::vector<std::string> tests = testsIn(condition->child(0));
    tests.push_back(describe(condition->child(1)));
    return tests;
}

std::string definitionOf(const Realisation::Definition& definition)
{
    const auto& [variable, value] = definition;
    if (value->is(Kind::Binary, "&&"))
        return fmt::format("const bool {} = {};", variable->name, conjunctionOf(testsIn(value)));
    return describe(build::declare("const " + variable->type->spelling, variable, value));
}

/// Makes the decisions of the launcher and its helpers.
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
        for (const Realisation::Definition& definition : launchValuesOf(draft))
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

    /// What a call of FillTable copies; nothing if it fails.
    std::optional<TableCopy> copyOf(const Node& call) const
    {
        const auto [source, bytes] = footprintOf(call.child(2), call.child(3));
        if (bytes <= 0 || bytes > double(call.child(1)->integer) || !m_allocationOf(source))
            return std::nullopt;
        return TableCopy{.offset = uint64_t(call.child(0)->integer), .source = source, .bytes = uint64_t(bytes)};
    }

private:
    struct Footprint {
        uint64_t address = 0;
        double bytes = -1; ///< negative for the whole allocation

        bool endsBefore(const Footprint& other) const
        {
            return bytes >= 0 && other.bytes >= 0 && bytes <= double(int64_t(other.address - address));
        }
    };

    template <class Value>
    static std::string bytesOf(const Value& value)
    {
        return {reinterpret_cast<const char*>(&value), sizeof value};
    }

    std::optional<Scalar> lookUp(const NodePtr& node) const
    {
        if (const std::optional<LauncherHelper> helper = helperCalledBy(*node))
            return integerScalar(helper == LauncherHelper::FillTable ? copyOf(*node).has_value() : areSeparate(*node),
                                 node->type);
        int64_t offset = 0;
        NodePtr object = node;
        for (; object->is(Kind::Member); object = unwrapped(object->child(0)))
            offset += object->integer;
        const auto bytes = m_memory.find(object->variable.get());
        return bytes == m_memory.end() ? std::nullopt
                                       : std::optional(scalarAt(bytes->second.data() + offset, node->type));
    }

    /// `elements` may be null.
    Footprint footprintOf(const NodePtr& pointer, const NodePtr& elements) const
    {
        Footprint footprint{uint64_t(valueOf(pointer).integer)};
        if (elements) {
            const Scalar count = valueOf(elements);
            const double exact = count.type->isSigned ? double(count.integer) : double(uint64_t(count.integer));
            footprint.bytes = (count.type->isFloating() ? count.real : exact) * double(pointer->type->element->bytes);
        }
        return footprint;
    }

    bool areSeparate(const Node& call) const
    {
        const bool areCountsValid = call.children.size() > 2 && valueOf(call.child(2)).isTrue();
        std::vector<Footprint> footprints;
        for (const NodePtr& entry : call.child(1)->children) {
            const bool isCounted = areCountsValid && entry->children.size() > 1;
            footprints.push_back(footprintOf(entry->is(Kind::Aggregate) ? entry->child(0) : entry,
                                             isCounted ? entry->child(1) : nullptr));
        }
        for (size_t written = 0; written < size_t(call.child(0)->integer); ++written) {
            for (size_t next = written + 1; next < footprints.size(); ++next) {
                const Footprint& one = footprints[written];
                const Footprint& other = footprints[next];
                if (!one.endsBefore(other) && !other.endsBefore(one)
                    && !areInTwoAllocations(one.address, other.address))
                    return false;
            }
        }
        return true;
    }

    bool areInTwoAllocations(uint64_t one, uint64_t other) const
    {
        const auto isKnown = [&](uint64_t address) { return address == 0 || m_allocationOf(address); };
        return isKnown(one) && isKnown(other)
            && (one == 0 || other == 0 || m_allocationOf(one) != m_allocationOf(other));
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
        launch(std::ranges::contains(arguments, kernel.name) ? "::" + kernel.scope + kernel.name : kernel.name);

    if (draft.real->block) {
        configuration[0] = describe(draft.real->grid);
        configuration[1] = describe(draft.real->block);
    }
    std::ranges::transform(draft.real->extraParameters, std::inserter(arguments, arguments.begin()),
                           [](const Realisation::Definition& extra) { return describe(extra.value); });
    std::string body;
    for (const Realisation::Definition& definition : launchValuesOf(draft))
        body += "\n" + definitionOf(definition);
    if (helpersOf(draft).contains(LauncherHelper::FillTable))
        body += "\n" + tableMemoryLock(*draft.program, Draft(draft).freshName("lock"));

    // The driver is asked last, and only if all else holds.
    std::vector<std::string> guards = templateGuards(draft);
    std::vector<NodePtr> tests = draft.real->guards;
    std::ranges::stable_partition(tests, [](const NodePtr& test) { return !test->is(Kind::Call); });
    std::erase_if(tests, isTrueInEveryBuild);
    std::ranges::transform(tests, std::back_inserter(guards), guardText);
    const std::string condition = conjunctionOf(guards);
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
    for (const NodePtr& guard : draft.real->guards) {
        if (std::optional<TableCopy> copy =
                helperCalledBy(*guard) == LauncherHelper::FillTable ? evaluator.copyOf(*guard) : std::nullopt) {
            copy->symbol = tableMemoryName(*draft.program);
            tuned.tables.push_back(std::move(*copy));
        }
    }
    return tuned;
}

} // namespace heddle
