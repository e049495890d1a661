// Before:  for (int f = 0; f < dims; f++)      After:  dims = 16;   // the launcher has tested it
//                                                      for (int f = 0; f < dims; f++)
//
// The compiler then unrolls short loops, keeps their data in registers and folds divisions. It applies to small
// arguments that bound loops, and to the block's size where threads cooperate. The setting lists the values.
// Needs: nothing but its guards. Any other value runs the original.

#include "Rewrite.h"
#include "analysis/ir/Build.h"
#include "analysis/ir/HostFlow.h"

#include <algorithm>
#include <fmt/format.h>

namespace heddle {

namespace {

using Kind = Node::Kind;

// Longer loops gain little from a known count, and their sizes tend to change from run to run.
constexpr int64_t maxValue = 64;
constexpr int64_t maxMargin = 16;

struct Choice {
    std::map<std::string, int64_t> integers;
    std::optional<Dim3> block;

    std::string setting() const
    {
        std::vector<std::string> parts;
        parts.reserve(integers.size() + 1);
        for (const auto& [name, value] : integers)
            parts.push_back(fmt::format("{}:{}", name, value));
        if (block)
            parts.push_back("blockDim:" + toString(*block));
        return fmt::format("{}", fmt::join(parts, "+"));
    }
};

bool mentionsName(const Polynomial& value, const std::string& name)
{
    return value.mentions([&](const Atom& atom) { return atom.kind == Atom::Kind::Parameter && atom.name == name; });
}

/// A value that threads compare their position with is the problem's size, unless it is a small one beside a large.
bool boundsThreads(const KernelFacts& facts, const std::string& name, const Evidence& evidence)
{
    const auto isGreater = [&](const Atom& atom) {
        const auto other = evidence.integers.find(atom.name);
        return other != evidence.integers.end() && other->second > maxValue && evidence.integers.at(name) <= maxMargin;
    };
    return std::ranges::any_of(facts.guards, [&](const Guard& guard) {
        if (guard.condition.mentions(isGreater))
            return false;
        const bool isPositional =
            guard.condition.mentions([](const Atom& atom) { return atom.kind == Atom::Kind::BlockIdx; });
        return isPositional && mentionsName(guard.condition, name) && !guard.condition.mentions([](const Atom& atom) {
            return atom.kind == Atom::Kind::Data || atom.kind == Atom::Kind::Iteration;
        });
    });
}

std::optional<Field> scalarNamed(const Variable& parameter, const std::string& name)
{
    for (const Field& scalar : scalarsOf(*parameter.type)) {
        if (parameter.name + scalar.name == name)
            return scalar;
    }
    return std::nullopt;
}

/// The prologue assigns the value, so a `const` must be one that can be taken off.
bool canAssign(const Variable& parameter, const Field& scalar)
{
    const bool isEnumeration =
        !std::set<std::string_view>{"char", "short", "int", "long"}.contains(wordsIn(scalar.type->spelling).back());
    const bool isOwnConst = parameter.declaration.text().starts_with("const ");
    return !isEnumeration && (scalar.name.empty() || !scalar.type->isConst) && (!parameter.type->isConst || isOwnConst)
        && !parameter.declaration.text().contains("__grid_constant__");
}

std::vector<Choice> choicesFor(const Draft& draft, const KernelFacts& facts)
{
    Choice innermost;
    const auto readsBlockSize = [](const NodePtr& node) {
        return node->is(Kind::Builtin, "blockDim") && node->integer >= 0;
    };
    if (!facts.cooperation.empty() && findNode(draft.body, readsBlockSize))
        innermost.block = draft.evidence.block;
    Choice all = innermost;
    for (const auto& [name, value] : draft.evidence.integers) {
        const auto isAssignable = [&](const VariablePtr& parameter) {
            const std::optional<Field> scalar = scalarNamed(*parameter, name);
            return scalar && canAssign(*parameter, *scalar);
        };
        if (value < 1 || value > maxValue || boundsThreads(facts, name, draft.evidence)
            || std::ranges::none_of(draft.kernel->parameters, isAssignable))
            continue;
        for (size_t index = 0; index < facts.loops.size(); ++index) {
            const Loop& loop = facts.loops[index];
            if (!mentionsName(loop.bound, name) && !mentionsName(loop.start, name))
                continue;
            all.integers[name] = value;
            const auto isNestedDeeper = [&](const Access& access) {
                return std::ranges::contains(access.loops, index) && access.loops.back() != index;
            };
            if (std::ranges::none_of(facts.accesses, isNestedDeeper))
                innermost.integers[name] = value;
        }
    }
    std::vector<Choice> choices;
    for (const Choice& choice : {innermost, all}) {
        if (!choice.setting().empty() && !std::ranges::contains(choices, choice.setting(), &Choice::setting))
            choices.push_back(choice);
    }
    return choices;
}

Refusable<Offer> prepare(const Draft& draft)
{
    const std::vector<Choice> choices = choicesFor(draft, draft.facts());
    if (choices.empty())
        return draft.moot(fmt::format("no loop is bounded by an argument that is known to be at most {}", maxValue));
    Offer offer{.range = draft.kernel->nameRange,
                .description =
                    "compile for " + replacedAll(replacedAll(choices.front().setting(), ":", " = "), "+", ", "),
                .settings = {},
                .isPredictedToGain = true};
    std::ranges::transform(choices, std::back_inserter(offer.settings), &Choice::setting);
    return offer;
}

void fixBlock(Draft& draft, const Dim3& block)
{
    std::array<VariablePtr, 3> sizes;
    draft.body = replaceTopDown(draft.body, [&](const NodePtr& node) -> NodePtr {
        if (!node->is(Kind::Builtin, "blockDim") || node->integer < 0)
            return nullptr;
        VariablePtr& size = sizes[node->integer];
        if (!size) {
            size = build::variable(draft.freshName(std::string("blockSize") + "XYZ"[node->integer]), types::uint32());
            draft.prologue.push_back(build::declare("constexpr unsigned", size, build::literal(block[node->integer])));
        }
        return build::constant(size->name, block[node->integer], types::uint32());
    });
    for (int axis = 0; axis < 3; ++axis) {
        if (block[axis] != 1 || !isAxisUnused(*draft.site, axis))
            draft.require(
                build::binary("==", build::axisOf(build::use(draft.block), axis), build::literal(block[axis])));
    }
    draft.fixedBlock = block;
}

Refusable<Draft> apply(Draft draft, const std::string& setting)
{
    const std::vector<Choice> choices = choicesFor(draft, draft.facts());
    const Choice& choice = *std::ranges::find(choices, setting, &Choice::setting);
    for (const auto& [name, value] : choice.integers) {
        for (const VariablePtr& parameter : draft.kernel->parameters) {
            const std::optional<Field> scalar = scalarNamed(*parameter, name);
            if (!scalar)
                continue;
            const NodePtr argument = scalar->name.empty()
                ? build::use(parameter)
                : build::member(build::use(parameter), {scalar->name.substr(1), scalar->offset, scalar->type});
            draft.require(build::binary("==", argument, build::literal(value)));
            draft.prologue.push_back(build::statement(build::assign(argument, build::literal(value))));
            draft.assignedParameters.insert(parameter.get());
        }
    }
    if (choice.block)
        fixBlock(draft, *choice.block);
    draft.changes.push_back("compiled for " + replacedAll(replacedAll(setting, ":", " = "), "+", " and "));
    return draft;
}

} // namespace

const Rewrite specialiseValues{"specialise", "Specialise", prepare, apply, Rewrite::Role::Enabling};

} // namespace heddle
