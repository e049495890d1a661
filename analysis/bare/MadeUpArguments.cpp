#include "MadeUpArguments.h"

#include "analysis/rewrites/Footprint.h"
#include "analysis/rewrites/LaunchConditions.h"

#include <algorithm>
#include <cmath>
#include <fmt/format.h>

namespace heddle {

namespace {

// Every size that the user leaves open takes the first of these that keeps the launch within the two limits.
constexpr std::array<int64_t, 7> usualSizes{1 << 24, 1 << 16, 4096, 1024, 256, 64, 16};
constexpr double maxElements = 1 << 25;
constexpr double maxIterations = 2e9;

/// The values of a launch's symbols.
class Values {
public:
    Values(const LaunchFunction& launch, const BareInputs& inputs, int64_t usualSize)
        : m_launch(launch)
        , m_inputs(inputs)
        , m_usualSize(usualSize)
    {
    }

    int64_t sizeOf(const std::string& name) const
    {
        return m_inputs.sizes.contains(name) ? m_inputs.sizes.at(name) : m_usualSize;
    }

    /// In floating point, since a product of large sizes may exceed every integer.
    std::optional<double> of(const Polynomial& value) const
    {
        double sum = 0;
        for (const auto& [monomial, coefficient] : value.terms()) {
            auto product = double(coefficient);
            for (const AtomPtr& atom : monomial.atoms) {
                const std::optional<double> factor = of(*atom);
                if (!factor)
                    return std::nullopt;
                product *= *factor;
            }
            sum += product;
        }
        return sum;
    }

    double threads() const { return *of(m_launch.threads[0] * m_launch.threads[1] * m_launch.threads[2]); }

private:
    std::optional<double> of(const Atom& atom) const
    {
        switch (atom.kind) {
        case Atom::Kind::Parameter:
            return sizeOf(atom.name);
        case Atom::Kind::Constant:
            return atom.value;
        case Atom::Kind::BlockDim:
            return m_launch.block[atom.value];
        case Atom::Kind::GridDim:
            return std::ceil(*of(m_launch.threads[atom.value]) / m_launch.block[atom.value]);
        default:
            return std::nullopt;
        }
    }

    const LaunchFunction& m_launch;
    const BareInputs& m_inputs;
    int64_t m_usualSize;
};

/// Of the busiest access, over all threads.
double iterationsOf(const KernelFacts& facts, const Values& values)
{
    double most = 1;
    for (const Access& access : facts.accesses) {
        double iterations = 1;
        for (const size_t index : access.loops) {
            const Loop& loop = facts.loops[index];
            iterations *= std::max(values.of(loop.bound).value_or(1) / values.of(loop.step).value_or(1), 1.0);
        }
        most = std::max(most, iterations);
    }
    return most * values.threads();
}

/// Whether what the array holds chooses addresses, or ends a loop.
bool steers(const std::string& array, const KernelFacts& facts)
{
    const auto isItsData = [&](const Atom& atom) {
        return atom.kind == Atom::Kind::Data && atom.name.starts_with(array + "#");
    };
    return std::ranges::any_of(facts.accesses, [&](const Access& access) { return access.offset.mentions(isItsData); })
        || std::ranges::any_of(facts.guards, [&](const Guard& guard) {
               return guard.kind == Guard::Kind::Loop && guard.condition.mentions(isItsData);
           });
}

std::string numberTypeOf(const Type& type)
{
    const char kind = type.isFloating() ? 'f' : type.kind == Type::Kind::Bool ? 'b' : type.isSigned ? 'i' : 'u';
    return fmt::format("{}{}", kind, type.bytes);
}

class ArgumentMaker {
public:
    ArgumentMaker(const Program& program, const LaunchSite& site, const BareInputs& inputs)
        : m_draft(program, site, {})
        , m_facts(m_draft.facts())
        , m_inputs(inputs)
    {
        const Refusable<LaunchSymbols> symbols = launchSymbolsOf(m_draft, m_facts);
        const bool touchesAnything = std::ranges::contains(m_facts.accesses, Root::Kind::Unknown,
                                                           [](const Access& access) { return access.root.kind; });
        for (const VariablePtr& parameter : site.kernel->parameters) {
            if (parameter->type->isPointer() && !touchesAnything)
                m_footprints[parameter.get()] = Footprint{1};
        }
        for (const Root& root : touchesAnything ? std::vector<Root>() : m_facts.argumentRoots())
            m_footprints[root.variable.get()] = symbols ? footprintOf(root, m_draft, m_facts, *symbols) : std::nullopt;
    }

    bool suits(const Values& values) const
    {
        return iterationsOf(m_facts, values) <= maxIterations
            && std::ranges::all_of(m_footprints, [&](const auto& entry) {
                   return !entry.second || neededOf(*entry.first, values).value_or(maxElements + 1) <= maxElements;
               });
    }

    Result<MadeUpArgument> argumentFor(const Variable& parameter, const Values& values) const
    {
        const std::string& name = parameter.name;
        const Type& number =
            *scalarsOf(parameter.type->isPointer() ? *parameter.type->element : *parameter.type)[0].type;
        MadeUpArgument argument{&parameter, &number};
        const auto given = m_inputs.contents.find(name);
        argument.contents = given != m_inputs.contents.end() ? given->second
            : number.isFloating()                            ? BufferContents{0.25, 1.25}
                                                             : BufferContents{1, 100};
        if (!parameter.type->isPointer()) {
            const bool isNarrow = number.bytes < 4 && !m_inputs.sizes.contains(name);
            argument.value = number.isFloating()
                ? fmt::format("{}", (argument.contents.low + argument.contents.high) / 2)
                : std::to_string(isNarrow ? 1 : values.sizeOf(name));
            return argument;
        }
        if (given == m_inputs.contents.end() && steers(name, m_facts))
            return Error{fmt::format(
                "'{0}' holds indices or bounds; give them with --data {0}=FILE.npy or --data {0}=LOW..HIGH", name)};

        const BufferContents& contents = argument.contents;
        if (!contents.path.empty() && contents.numberType != numberTypeOf(number))
            return Error{fmt::format("{} holds numbers of type {}, and '{}' needs {}", contents.path,
                                     contents.numberType, name, numberTypeOf(number))};
        const std::optional<double> needed = neededOf(parameter, values);
        std::optional<double> count = m_inputs.counts.contains(name) ? double(m_inputs.counts.at(name)) : needed;
        if (!contents.path.empty())
            count = std::floor(double(contents.count * number.bytes) / double(parameter.type->element->bytes));
        if (!count)
            return Error{fmt::format("how much of '{0}' it touches is not known; give --count {0}=ELEMENTS", name)};
        if (*count < needed.value_or(1))
            return Error{fmt::format("'{}' has {} elements, and the launch touches {}; set its sizes with --size", name,
                                     *count, needed.value_or(1))};
        argument.count = int64_t(*count);
        return argument;
    }

private:
    std::optional<double> neededOf(const Variable& pointer, const Values& values) const
    {
        const auto found = m_footprints.find(&pointer);
        const auto holds = [&](const Polynomial& condition) { return values.of(condition).value_or(-1) >= 0; };
        if (found == m_footprints.end() || !found->second || !std::ranges::all_of(found->second->conditions, holds))
            return std::nullopt;
        return values.of(found->second->elements);
    }

    Draft m_draft;
    const KernelFacts& m_facts;
    const BareInputs& m_inputs;
    std::map<const Variable*, std::optional<Footprint>> m_footprints;
};

} // namespace

Result<std::vector<MadeUpArgument>> madeUpArguments(const Program& program, const LaunchSite& site,
                                                    const LaunchFunction& launch, const BareInputs& inputs)
{
    const ArgumentMaker maker(program, site, inputs);
    const auto usual = std::find_if(usualSizes.begin(), usualSizes.end() - 1,
                                    [&](int64_t size) { return maker.suits({launch, inputs, size}); });
    const Values values(launch, inputs, *usual);
    if (std::ranges::any_of(launch.threads, [&](const Polynomial& threads) { return values.of(threads) < 1; }))
        return Error{"at these sizes no thread has work; set them with --size"};
    std::vector<MadeUpArgument> arguments;
    for (const VariablePtr& parameter : site.kernel->parameters) {
        Result<MadeUpArgument> argument = maker.argumentFor(*parameter, values);
        if (!argument)
            return argument.error();
        arguments.push_back(std::move(*argument));
    }
    return arguments;
}

} // namespace heddle
