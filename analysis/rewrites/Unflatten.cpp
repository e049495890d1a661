// Before:  cell = position on x;               After:  cell = row * n + column;   // positions on y and x
//          i = cell / n, j = cell % n;                 i = row, j = column;
//
// The divisions go, and the rewrites that work on rows and columns can see them. The setting is the number of axes
// that the position becomes.
// Needs: threads that do not cooperate and know only their position on the axis; axes that they do not use; and
// divisors that stay the same throughout the launch.

#include "LaunchConditions.h"
#include "LogicalThreads.h"
#include "LoopHeader.h"
#include "PositionDigits.h"
#include "Rewrite.h"
#include "analysis/ir/Build.h"
#include "analysis/ir/Printer.h"

#include <algorithm>
#include <fmt/format.h>

namespace heddle {

namespace {

using Kind = Node::Kind;
using build::binary;
using build::literal;

/// The launcher works its shape out before it tests anything.
NodePtr quotientOf(const NodePtr& dividend, const NodePtr& divisor)
{
    const NodePtr quotient = binary("/", dividend, divisor);
    return divisor->is(Kind::Literal) && divisor->integer > 0
        ? quotient
        : build::conditional(binary(">", divisor, literal(0)), quotient, literal(0));
}

/// Sizes that both the launcher and the first line of the kernel can work out.
struct Sizes {
    LaunchSymbols symbols;
    Conditions conditions;

    /// Whether `value` is one. Its quotients, as in `width / 2`, become symbols.
    bool admit(const Polynomial& value)
    {
        return std::ranges::all_of(value.terms(), [&](const auto& term) {
            return std::ranges::all_of(term.first.atoms, [&](const AtomPtr& atom) { return admit(*atom); });
        });
    }

private:
    bool admit(const Atom& atom)
    {
        if (atom.operation != "/")
            return (atom.kind == Atom::Kind::Parameter || atom.kind == Atom::Kind::Constant)
                && symbols.nodes.contains(atom.name);
        const Polynomial& dividend = atom.operands[0];
        const Polynomial& divisor = atom.operands[1];
        if (!admit(dividend) || !admit(divisor))
            return false;
        conditions.insert(conditions.end(),
                          {dividend, Polynomial(largestInt) - dividend, divisor - 1, Polynomial(largestInt) - divisor});
        symbols.nodes[atom.name] = quotientOf(expressionOf(dividend, symbols), expressionOf(divisor, symbols));
        return true;
    }
};

struct Flattening {
    std::vector<int> axes; ///< the flattened one, and then those that are free
    LaunchSymbols symbols;
    std::vector<PositionDigits> choices; ///< the one with the most digits first
};

Refusable<Flattening> findFlattening(const Draft& draft)
{
    const KernelFacts& facts = draft.facts();
    const std::vector<int> used = axesReadBy(draft);
    const Refusal moot = draft.moot("the kernel does not divide its position into coordinates");
    if (facts.divisions.empty() || used.empty() || used.size() == 3)
        return moot;
    const Refusable<LaunchSymbols> symbols = launchSymbolsOf(draft, facts);
    if (!symbols)
        return moot;
    const auto isRadix = [&](const Polynomial& divisor) {
        return divisor.constant().value_or(2) > 1 && Sizes{*symbols}.admit(divisor);
    };
    for (const int axis : used) {
        Flattening found{{axis}, *symbols};
        for (int other = 0; other < 3; ++other) {
            if (std::ranges::contains(used, other))
                continue;
            found.axes.push_back(other);
            PositionDigits digits = positionDigitsOf(facts, axis, found.axes.size() - 1, isRadix);
            if (digits.results.size() > (found.choices.empty() ? 0 : found.choices.front().results.size()))
                found.choices.insert(found.choices.begin(), std::move(digits));
        }
        if (found.choices.empty())
            continue;
        if (std::optional<Refusal> obstacle = itemsObstacle(draft))
            return *obstacle;
        const NodePtr rest = replaceTopDown(
            draft.body, [&](const NodePtr& node) { return positionAxisOf(node) == axis ? literal(0) : nullptr; });
        if (const NodePtr part =
                findNode(rest, [&](const NodePtr& node) { return node->is(Kind::Builtin) && node->integer == axis; }))
            return Refusal{part->range, fmt::format("'{}' is read apart from the thread's position", describe(part))};
        return found;
    }
    return moot;
}

Refusable<Offer> prepare(const Draft& draft)
{
    const Refusable<Flattening> found = findFlattening(draft);
    if (!found)
        return found.error();
    const auto isExplained = [&](const NodePtr& node) { return found->choices.front().results.contains(node.get()); };
    Offer offer{.range = findNode(draft.body, isExplained)->range,
                .description = "give each coordinate an axis of the grid, in place of dividing the position",
                .settings = {}};
    for (const PositionDigits& digits : found->choices)
        offer.settings.push_back(std::to_string(digits.radices.size() + 1));
    return offer;
}

/// The body with positions on `axes` for the digits. `declarations` are those of the radices.
NodePtr unflattenedBody(const NodePtr& flat, const std::vector<int>& axes, const PositionDigits& digits,
                        const std::vector<NodePtr>& declarations)
{
    const auto valueOf = [&](const NodePtr& node) {
        const auto result = digits.results.find(node.get());
        const bool isPosition = positionAxisOf(node) == axes.front();
        if (!isPosition && result == digits.results.end())
            return NodePtr();
        const DigitRun run = isPosition ? DigitRun{0, declarations.size()} : result->second;
        NodePtr value;
        for (size_t digit = run.last + 1; digit-- > run.first;) {
            const NodePtr own = build::cast(types::int32(), positionOn(axes[digit]));
            value =
                value ? binary("+", binary("*", value, build::use(declarations[digit]->child(0)->variable)), own) : own;
        }
        return value;
    };
    const NodePtr body = replaceTopDown(flat, [&](const NodePtr& node) -> NodePtr {
        const bool converts = node->is(Kind::Cast, "") && node->type->kind == Type::Kind::Integer;
        const NodePtr value = valueOf(converts ? node->child(0) : node);
        if (!value || (converts && node->child(0)->is(Kind::Assign)))
            return nullptr;
        if (node->is(Kind::Assign))
            return build::assign(node->child(0), value);
        const bool isInt = node->type->bytes == types::int32()->bytes && node->type->isSigned;
        return converts ? withChildren(node, {value}) : isInt ? value : build::cast(node->type, value);
    });
    return withOpening(body, build::sequence(declarations));
}

Refusable<Draft> apply(Draft draft, const std::string& setting)
{
    const Flattening found = *findFlattening(draft);
    const PositionDigits& digits = *std::ranges::find(found.choices, std::stoul(setting) - 1,
                                                      [](const PositionDigits& one) { return one.radices.size(); });
    const int axis = found.axes.front();
    Sizes sizes{found.symbols};
    const auto defineOnHost = [&](const std::string& name, const NodePtr& value) {
        const VariablePtr variable = build::variable(draft.freshName(name), types::int64());
        draft.extras.values.push_back({variable, value});
        return build::use(variable);
    };
    std::vector<NodePtr> extents;
    std::vector<NodePtr> declarations;
    for (size_t digit = 0; digit < digits.radices.size(); ++digit) {
        sizes.admit(digits.radices[digit]);
        const NodePtr value = expressionOf(digits.radices[digit], sizes.symbols);
        extents.push_back(defineOnHost(std::string("size") + "XYZ"[found.axes[digit]], value));
        declarations.push_back(
            build::declare("const int", build::variable(extents.back()->variable->name, types::int32()), value));
    }
    const Polynomial threads = builtinPolynomial("gridDim", axis) * builtinPolynomial("blockDim", axis);
    const NodePtr count = defineOnHost("positions", expressionOf(threads, sizes.symbols));
    const NodePtr layer = build::chain("*", extents);
    const NodePtr roundedUp = binary("-", binary("+", count, layer), literal(1));
    extents.push_back(defineOnHost(extents.size() == 1 ? "rows" : "layers", quotientOf(roundedUp, layer)));

    std::erase_if(sizes.conditions, [](const Polynomial& one) { return one.constant().value_or(-1) >= 0; });
    requireConditions(draft, sizes.conditions, sizes.symbols);
    draft.require(binary("<", roundedUp, build::constant("0x7fffffff", largestInt)));
    draft.body = unflattenedBody(draft.body, found.axes, digits, declarations);
    draft.extras.digits = {{found.axes.begin(), found.axes.begin() + ptrdiff_t(extents.size())}, count};
    draft.extras.isExtentReplaced[axis] = draft.extras.isExtentReplaced[axis] || !draft.addedExtents[axis];
    for (size_t digit = 0; digit < extents.size(); ++digit)
        addLogicalAxis(draft, found.axes[digit], extents[digit]);
    draft.changes.push_back(fmt::format("the position spread over {} axes", setting));
    return draft;
}

} // namespace

const Rewrite unflattenPosition{"unflatten", "Turn a flat position into axes", prepare, apply,
                                Rewrite::Role::Structural};

} // namespace heddle
