#include "LaunchFunction.h"

#include "analysis/model/UsualLaunch.h"
#include "analysis/rewrites/Realisation.h"

#include <algorithm>
#include <fmt/format.h>
#include <ranges>

namespace heddle {

namespace {

bool isSize(const Polynomial& value)
{
    return !value.mentions(
        [](const Atom& atom) { return atom.kind != Atom::Kind::Parameter && atom.kind != Atom::Kind::Constant; });
}

/// What `position` must be below for the condition to come out as `holds`.
std::optional<Polynomial> limitOf(const Polynomial& condition, bool holds, const Polynomial& position)
{
    const auto& terms = condition.terms();
    if (terms.size() != 1 || terms.begin()->first.atoms.size() != 1)
        return std::nullopt;
    const Atom& test = *terms.begin()->first.atoms.front();
    if (test.operation == "!")
        return limitOf(test.operands[0], !holds, position);
    if (test.operation == (holds ? "&&" : "||")) {
        return limitOf(test.operands[0], holds, position).or_else([&] {
            return limitOf(test.operands[1], holds, position);
        });
    }
    if (!std::set<std::string>{"<", "<=", ">", ">="}.contains(test.operation))
        return std::nullopt;
    const size_t smaller = test.operation.starts_with('<') == holds ? 0 : 1;
    const Polynomial limit = test.operands[1 - smaller] - test.operands[smaller] + position
        + (test.operation.ends_with('=') == holds ? 1 : 0);
    return isSize(limit) ? std::optional(limit) : std::nullopt;
}

/// The number of threads on an axis that have something to store.
std::optional<Polynomial> threadsOn(int axis, const KernelFacts& facts)
{
    const Polynomial position = logicalThreadPolynomial(axis);
    for (const Loop& loop : facts.loops) {
        if (loop.start == position && loop.comparison == "<" && isSize(loop.bound)
            && loop.step == builtinPolynomial("gridDim", axis) * builtinPolynomial("blockDim", axis))
            return loop.bound;
    }
    for (size_t index = 0; index < facts.guards.size(); ++index) {
        const auto isGuarded = [&](const Access& access) {
            return !access.writes() || access.root.kind != Root::Kind::Argument
                || std::ranges::contains(access.guards, index);
        };
        const Guard& guard = facts.guards[index];
        std::optional<Polynomial> limit = limitOf(guard.condition, guard.holds, position);
        if (limit && std::ranges::all_of(facts.accesses, isGuarded))
            return limit;
    }
    return std::nullopt;
}

/// Constants keep their names.
std::string spelled(const Polynomial& value)
{
    std::string text;
    for (const auto& [monomial, coefficient] : value.terms() | std::views::reverse) {
        std::vector<std::string> factors;
        for (const AtomPtr& atom : monomial.atoms) {
            const std::string name = atom->name.substr(0, atom->name.rfind('='));
            factors.push_back(std::ranges::all_of(name, isIdentifierCharacter) ? name : "(" + name + ")");
        }
        if (std::abs(coefficient) != 1 || factors.empty())
            factors.push_back(std::to_string(std::abs(coefficient)));
        text += fmt::format("{}{}", coefficient < 0 ? " - " : " + ", fmt::join(factors, " * "));
    }
    return text.starts_with(" + ") ? text.substr(3) : "0" + text;
}

std::optional<std::string> obstacleIn(const Function& kernel)
{
    if (kernel.isTemplate)
        return "it is a template";
    for (const VariablePtr& parameter : kernel.parameters) {
        const Type& type = parameter->type->isPointer() ? *parameter->type->element : *parameter->type;
        const std::vector<Field> scalars = scalarsOf(type);
        const auto isLikeFirst = [&](const Field& scalar) {
            return scalar.type->isArithmetic() && scalar.type->spelling == scalars.front().type->spelling;
        };
        if (parameter->name.empty() || scalars.empty() || !std::ranges::all_of(scalars, isLikeFirst)
            || !(parameter->type->isPointer() || type.isArithmetic()))
            return fmt::format("no data can be made up for '{}'", parameter->declaration.text());
    }
    const auto isDynamic = [](const NodePtr& node) {
        return node->variable && node->variable->storage == Variable::Storage::Shared
            && node->variable->type->bytes == 0;
    };
    return findNode(kernel.body, isDynamic) ? std::optional("it needs dynamic shared memory") : std::nullopt;
}

} // namespace

Result<LaunchFunction> launchFunctionFor(const Program& program, const Function& kernel, const BareInputs& inputs,
                                         std::set<std::string>& newNames)
{
    if (const std::optional<std::string> obstacle = obstacleIn(kernel))
        return Error{*obstacle + ", so it needs a main that launches it"};
    const KernelFacts facts = deriveFacts(kernel, kernel.body);
    if (!inputs.block && !facts.cooperation.empty())
        return Error{facts.cooperation.front().what + " may count on the block's shape; give it with --block"};

    const size_t axisCount = std::max(axesRead({&kernel}), axesRead(facts.callees));
    LaunchFunction launch{.name = freshName("run_" + kernel.name, program, newNames),
                          .block = inputs.block.value_or(usualBlockFor(axisCount))};
    std::vector<std::string> blocks;
    for (size_t axis = 0; axis < 3; ++axis) {
        const int64_t size = launch.block[axis];
        if (inputs.grid || axis >= axisCount) {
            const int64_t count = inputs.grid ? (*inputs.grid)[axis] : 1;
            launch.threads[axis] = count * size;
            blocks.push_back(std::to_string(count));
            continue;
        }
        const std::optional<Polynomial> threads = threadsOn(int(axis), facts);
        if (!threads)
            return Error{
                fmt::format("no test shows how many threads it needs along {}; give --grid and --block", "xyz"[axis])};
        launch.threads[axis] = *threads;
        blocks.push_back(fmt::format("({}) / {}", spelled(*threads + (size - 1)), size));
    }
    while (blocks.size() > 1 && blocks.back() == "1")
        blocks.pop_back();

    std::vector<std::string_view> declarations;
    std::vector<std::string> names;
    for (const VariablePtr& parameter : kernel.parameters) {
        declarations.push_back(parameter->declaration.text());
        names.push_back(parameter->name);
    }
    launch.definition =
        fmt::format("// Launches {0}. Its pointers lead to the device's memory.\nvoid "
                    "{1}({2})\n{{\n{3}{0}<<<dim3({4}), dim3({5})>>>({6});\n}}\n",
                    kernel.qualifiedName(), launch.name, fmt::join(declarations, ", "), indentUnitOf(kernel),
                    fmt::join(blocks, ", "), replacedAll(toString(launch.block), "x", ", "), fmt::join(names, ", "));
    return launch;
}

} // namespace heddle
