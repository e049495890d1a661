#include "LaunchConditions.h"

#include "analysis/ir/Build.h"
#include "analysis/ir/Printer.h"
#include "analysis/ir/Scalar.h"

#include <algorithm>
#include <charconv>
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

bool isWideOperation(const NodePtr& node)
{
    static const std::set<std::string> operations{"/", "%", "&", ">>", "min", "/=", "%=", "&=", ">>="};
    const auto isWide = [](const NodePtr& operand) { return operand->type->isIntegral() && operand->type->bytes > 4; };
    return operations.contains(node->text) && !node->is(Kind::Unary) && std::ranges::any_of(node->children, isWide);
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

NodePtr spelledIn(const Type* type, const Polynomial& value, const LaunchSymbols& symbols)
{
    const bool isAlone = value.terms().size() == 1 && value.terms().begin()->second == 1
        && value.terms().begin()->first.atoms.size() == 1;
    const NodePtr sum = build::chain("+", termsOf(value, 1, symbols, isAlone ? nullptr : type));
    std::vector<NodePtr> terms = termsOf(value, -1, symbols, type);
    terms.insert(terms.begin(), sum ? sum : build::literal(0));
    return build::chain("-", terms);
}

} // namespace

NodePtr findNodeRun(const Draft& draft, const KernelFacts& facts, const std::function<bool(const NodePtr&)>& matches)
{
    NodePtr found = findNode(draft.body, matches);
    for (const Function* callee : facts.callees)
        found = found ? found : findNode(callee->body, matches);
    return found;
}

bool hasFixedType(const Draft& draft, const Root& root)
{
    const auto isUsers = [&](std::string_view word) {
        return word != root.variable->name
            && (isNamedByUser(*draft.program, word)
                || std::ranges::contains(draft.kernel->templateArguments, word, &TemplateArgument::parameter));
    };
    return root.variable && std::ranges::none_of(wordsIn(root.variable->declaration.text()), isUsers);
}

std::set<std::string_view> wordsBehind(std::string_view text, const Program& program)
{
    std::set<std::string_view> words;
    for (std::vector<std::string_view> pending = wordsIn(text); !pending.empty();) {
        const std::string_view word = pending.back();
        pending.pop_back();
        if (!words.insert(word).second)
            continue;
        const auto [first, last] = program.outline.macros.equal_range(word);
        for (auto macro = first; macro != last; ++macro) {
            const std::string_view definition = macro->second.text().substr(word.size());
            const std::vector<std::string_view> parameters =
                wordsIn(definition.substr(0, definition.starts_with('(') ? definition.find(')') : 0));
            std::ranges::copy_if(wordsIn(definition), std::back_inserter(pending),
                                 [&](std::string_view part) { return !std::ranges::contains(parameters, part); });
        }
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
    LaunchSymbols symbols;
    symbols.hasWideOperations = findNodeRun(draft, facts, isWideOperation) != nullptr;
    if (const NodePtr narrow = findNodeRun(draft, facts, [](const NodePtr& node) { return wrapsEarly(*node); }))
        return Refusal{narrow->range, fmt::format("'{}' may wrap around in fewer than 32 bits", describe(narrow))};

    for (int axis = 0; axis < 3; ++axis) {
        // On an added axis the body reads only its position, which the site's own shape does not limit.
        const NodePtr& added = draft.addedExtents[axis];
        symbols.nodes[builtinPolynomial("gridDim", axis).toString()] =
            added ? added : build::axisOf(build::use(draft.grid), axis);
        symbols.nodes[builtinPolynomial("blockDim", axis).toString()] =
            added ? build::literal(1) : build::axisOf(build::use(draft.block), axis);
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
        // Whichever argument a build chooses, the launcher sees the same one.
        if (node->isChoice && node->type->kind == Type::Kind::Integer && isVisibleToLauncher(node->range.text(), draft))
            symbols.nodes[withoutSpaces(node->range.text())] = node;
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
    return spelledIn(wideInteger(), value, symbols);
}

NodePtr realExpressionOf(const Polynomial& value, const LaunchSymbols& symbols)
{
    return spelledIn(wideReal(), value, symbols);
}

std::vector<NodePtr> testsOf(const Conditions& conditions, const LaunchSymbols& symbols)
{
    std::vector<NodePtr> tests;
    for (const Polynomial& condition : simplified(conditions)) {
        const NodePtr larger = sideOf(condition, 1, symbols);
        const NodePtr smaller = sideOf(condition, -1, symbols);
        if (smaller->is(Kind::Literal) && smaller->integer == 0 && !larger->type->isSigned)
            continue;
        tests.push_back(smaller->is(Kind::Literal) ? build::binary(">=", larger, smaller)
                                                   : build::binary("<=", smaller, larger));
    }
    return tests;
}

void requireConditions(Draft& draft, const Conditions& conditions, const LaunchSymbols& symbols)
{
    for (const NodePtr& test : testsOf(conditions, symbols))
        draft.require(test);
}

} // namespace heddle
