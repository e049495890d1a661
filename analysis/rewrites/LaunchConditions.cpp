#include "LaunchConditions.h"

#include "analysis/ir/Build.h"
#include "analysis/ir/Printer.h"
#include "analysis/ir/Scalar.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cstdlib>
#include <fmt/format.h>
#include <ranges>

namespace heddle {

namespace {

using Kind = Node::Kind;

const Type* wideInteger()
{
    static const Type type{.kind = Type::Kind::Integer, .bytes = 8, .isSigned = true, .spelling = "long long"};
    return &type;
}

const Type* wideReal()
{
    static const Type type{.kind = Type::Kind::Floating, .bytes = 8, .isSigned = true, .spelling = "double"};
    return &type;
}

std::optional<int64_t> decimalIn(std::string_view text)
{
    text = trimmed(text);
    if (text.starts_with('(') && text.ends_with(')'))
        return decimalIn(text.substr(1, text.size() - 2));
    int64_t value = 0;
    const char* end = std::to_address(text.end());
    const bool isWhole = !text.empty() && std::from_chars(std::to_address(text.begin()), end, value).ptr == end;
    return isWhole && (text == "0" || !text.starts_with('0')) ? std::optional(value) : std::nullopt;
}

std::set<int64_t> integersIn(std::string_view text)
{
    std::set<int64_t> integers;
    for (size_t at = 1; at < text.size(); ++at) {
        if (std::isdigit(uint8_t(text[at])) != 0 && !isIdentifierCharacter(text[at - 1]))
            integers.insert(std::strtoll(std::string(text.substr(at)).c_str(), nullptr, 0));
    }
    return integers;
}

void forEachNodeRun(const Draft& draft, const KernelFacts& facts, const std::function<void(const NodePtr&)>& visit)
{
    forEachNode(draft.body, visit);
    for (const Function* callee : facts.callees)
        forEachNode(callee->body, visit);
}

bool isVisibleToLauncher(std::string_view spelling, const Draft& draft)
{
    const Function& kernel = *draft.kernel;
    const std::set<std::string_view> words = wordsBehind(spelling, *draft.program);
    for (const auto& [name, definition] : draft.program->outline.macros) {
        if (words.contains(name) && kernel.range.contains(definition))
            return false;
    }
    const auto declaresWord = [&](const NodePtr& node) {
        const bool declaresType = node->is(Kind::Declarations) && node->children.empty();
        const auto isUsed = [&](std::string_view word) { return words.contains(word); };
        return (node->is(Kind::Declare) && isUsed(node->variable->name))
            || (declaresType && std::ranges::any_of(wordsIn(node->range.text()), isUsed));
    };
    return !words.contains("warpSize") && !findNode(kernel.body, declaresWord);
}

/// Arithmetic in fewer than 32 bits, which polynomials take for exact.
bool wrapsEarly(const Node& node)
{
    if (node.type->kind != Type::Kind::Integer || node.type->bytes >= 4)
        return false;
    if (!node.is(Kind::Cast))
        return assignedVariable(node) && node.text != "=";
    const Type& from = *node.child(0)->type;
    return from.kind == Type::Kind::Integer && from.bytes <= node.type->bytes && from.isSigned != node.type->isSigned;
}

/// A number that one macro takes from another has no name in a polynomial. Gives the values of all such macros.
Refusable<std::map<std::string, int64_t>> hiddenConstants(const Draft& draft, const KernelFacts& facts)
{
    const auto& macros = draft.program->outline.macros;
    std::map<std::string, int64_t> values;
    std::optional<Refusal> refusal;
    forEachNodeRun(draft, facts, [&](const NodePtr& macro) {
        if (!macro->is(Kind::Macro) || !macro->hasText || macro->integer != 0 || evaluate(macro))
            return;
        std::set<int64_t> explained;
        std::set<int64_t> unguarded;
        for (const std::string_view word : wordsBehind(macro->range.text(), *draft.program)) {
            const auto [first, last] = macros.equal_range(word);
            for (auto found = first; found != last; ++found) {
                const std::string_view definition = found->second.text().substr(word.size());
                const std::optional<int64_t> value = definition.starts_with('(') ? std::nullopt : decimalIn(definition);
                if (value)
                    values[found->first] = *value;
                (value || definition.starts_with('(') ? explained : unguarded).merge(integersIn(definition));
            }
        }
        const auto isUnexplained = [&](const NodePtr& node) {
            return node->is(Kind::Literal) && node->type->isIntegral() && !node->hasText
                && (!explained.contains(node->integer) || unguarded.contains(node->integer));
        };
        if (findNode(macro, isUnexplained))
            refusal = {macro->range, fmt::format("'{}' hides a number that another build may change", describe(macro))};
    });
    if (refusal)
        return *refusal;
    return values;
}

/// The terms of one sign, without it. The first factor of each takes `type`, unless that is null.
std::vector<NodePtr> termsOf(const Polynomial& value, int64_t sign, const LaunchSymbols& symbols, const Type* type)
{
    std::vector<NodePtr> terms;
    for (const auto& [monomial, coefficient] : std::views::reverse(value.terms())) {
        const int64_t magnitude = coefficient * sign;
        if (magnitude < 0)
            continue;
        std::vector<NodePtr> factors;
        factors.reserve(monomial.atoms.size() + 1);
        for (const AtomPtr& atom : monomial.atoms)
            factors.push_back(symbols.nodes.at(atom->name));
        const bool isProduct = factors.size() > 1 || magnitude != 1;
        if (type && !factors.empty() && (isProduct || terms.empty()))
            factors.front() = build::cast(type, factors.front());
        if (magnitude != 1 || factors.empty())
            factors.push_back(build::literal(magnitude, magnitude > largestInt ? wideInteger() : types::int32()));
        terms.push_back(build::chain("*", factors));
    }
    return terms;
}

// Products are formed in double, which cannot wrap, and is exact for as long as the linear side can match them.
NodePtr sideOf(const Polynomial& condition, int64_t sign, const LaunchSymbols& symbols)
{
    const std::vector<NodePtr> plain = termsOf(condition, sign, symbols, nullptr);
    if (plain.size() < 2 && (plain.empty() || !plain.front()->is(Kind::Binary)))
        return plain.empty() ? build::literal(0) : plain.front();
    const bool isLinear = !condition.mentions([&](const Atom& atom) {
        const std::optional<Polynomial> factor = condition.coefficientOf(atom.name);
        return !factor || !factor->constant() || symbols.nodes.at(atom.name)->type->bytes > 4;
    });
    return build::chain("+", termsOf(condition, sign, symbols, isLinear ? wideInteger() : wideReal()));
}

} // namespace

std::set<std::string_view> wordsBehind(std::string_view text, const Program& program)
{
    std::set<std::string_view> words;
    for (std::vector<std::string_view> pending = wordsIn(text); !pending.empty();) {
        const std::string_view word = pending.back();
        pending.pop_back();
        if (!words.insert(word).second)
            continue;
        const auto [first, last] = program.outline.macros.equal_range(word);
        for (auto macro = first; macro != last; ++macro)
            std::ranges::copy(wordsIn(macro->second.text()), std::back_inserter(pending));
    }
    return words;
}

std::optional<Polynomial> addConstant(LaunchSymbols& symbols, const Draft& draft, std::string_view spelling,
                                      int64_t value)
{
    if (decimalIn(spelling))
        return value;
    if (!isVisibleToLauncher(spelling, draft))
        return std::nullopt;
    const std::string name = fmt::format("{}={}", spelling, value);
    const bool isWord = std::ranges::all_of(spelling, isIdentifierCharacter);
    symbols.nodes[name] = build::constant(isWord ? std::string(spelling) : fmt::format("({})", spelling), value,
                                          value == int32_t(value) ? types::int32() : wideInteger());
    return Polynomial(std::make_shared<const Atom>(Atom{Atom::Kind::Constant, name, value}));
}

Refusable<LaunchSymbols> launchSymbolsOf(const Draft& draft, const KernelFacts& facts)
{
    if (const auto hidden = hiddenConstants(draft, facts); !hidden)
        return hidden.error();
    LaunchSymbols symbols;
    NodePtr narrow;
    forEachNodeRun(draft, facts, [&](const NodePtr& node) {
        static const std::set<std::string> operations{"/", "%", "&", ">>", "min", "/=", "%=", "&=", ">>="};
        const auto isWide = [](const NodePtr& operand) {
            return operand->type->isIntegral() && operand->type->bytes > 4;
        };
        if (operations.contains(node->text) && !node->is(Kind::Unary) && std::ranges::any_of(node->children, isWide))
            symbols.hasWideOperations = true;
        if (wrapsEarly(*node))
            narrow = node;
    });
    if (narrow)
        return Refusal{narrow->range, fmt::format("'{}' may wrap around in fewer than 32 bits", describe(narrow))};

    for (int axis = 0; axis < 3; ++axis) {
        symbols.nodes[builtinPolynomial("gridDim", axis).toString()] = build::axisOf(build::use(draft.grid), axis);
        symbols.nodes[builtinPolynomial("blockDim", axis).toString()] = build::axisOf(build::use(draft.block), axis);
    }
    for (const VariablePtr& parameter : draft.kernel->parameters) {
        for (const Field& scalar : scalarsOf(*parameter->type)) {
            if (scalar.type->kind != Type::Kind::Integer || parameter->name.empty())
                continue;
            symbols.nodes[parameter->name + scalar.name] = scalar.name.empty()
                ? build::use(parameter)
                : build::member(build::use(parameter), {scalar.name.substr(1), scalar.offset, scalar.type});
        }
    }
    forEachNode(draft.kernel->body, [&](const NodePtr& node) {
        const bool isNamed = (node->is(Kind::Constant) || node->is(Kind::Macro)) && node->hasText;
        if (const std::optional<Scalar> value = isNamed && node->type->isIntegral() ? evaluate(node) : std::nullopt)
            addConstant(symbols, draft, node->range.text(), value->integer);
        if (node->is(Kind::Constant) && !node->hasText && node->identity.empty() && node->type->isIntegral()
            && draft.program->outline.macros.contains(node->text))
            addConstant(symbols, draft, node->text, node->integer);
    });
    return symbols;
}

NodePtr expressionOf(const Polynomial& value, const LaunchSymbols& symbols)
{
    const bool isAlone = value.terms().size() == 1 && value.terms().begin()->second == 1
        && value.terms().begin()->first.atoms.size() == 1;
    const NodePtr sum = build::chain("+", termsOf(value, 1, symbols, isAlone ? nullptr : wideInteger()));
    std::vector<NodePtr> terms = termsOf(value, -1, symbols, wideInteger());
    terms.insert(terms.begin(), sum ? sum : build::literal(0));
    return build::chain("-", terms);
}

void requireConditions(Draft& draft, const KernelFacts& facts, const Conditions& conditions,
                       const LaunchSymbols& symbols)
{
    const Refusable<std::map<std::string, int64_t>> hidden = hiddenConstants(draft, facts);
    for (const auto& [name, value] : *hidden)
        draft.require(
            build::binary("==", build::constant(name, value, wideInteger()), build::literal(value, wideInteger())));
    for (const Polynomial& condition : simplified(conditions)) {
        const NodePtr larger = sideOf(condition, 1, symbols);
        const NodePtr smaller = sideOf(condition, -1, symbols);
        if (smaller->is(Kind::Literal) && smaller->integer == 0 && !larger->type->isSigned)
            continue;
        draft.require(smaller->is(Kind::Literal) ? build::binary(">=", larger, smaller)
                                                 : build::binary("<=", smaller, larger));
    }
}

} // namespace heddle
