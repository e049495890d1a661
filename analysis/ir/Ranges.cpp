#include "Ranges.h"

#include <algorithm>
#include <ranges>
#include <utility>

namespace heddle {

namespace {

using Kind = Node::Kind;

// The CUDA programming guide's limit on a block's size.
constexpr int64_t maxBlockSize = 1024;

std::set<std::string> namesOf(const LaunchSymbols& symbols)
{
    std::set<std::string> names;
    for (const auto& [name, node] : symbols.nodes)
        names.insert(name);
    return names;
}

AtomPtr soleAtom(const Polynomial& value)
{
    if (value.terms().size() != 1)
        return nullptr;
    const auto& [monomial, coefficient] = *value.terms().begin();
    return coefficient == 1 && monomial.atoms.size() == 1 ? monomial.atoms.front() : nullptr;
}

bool isInt(const Type& type)
{
    return type.kind == Type::Kind::Integer && type.isSigned && type.bytes == 4;
}

} // namespace

Polynomial iterationOf(const Loop& loop)
{
    return Polynomial(std::make_shared<const Atom>(Atom{Atom::Kind::Iteration, loop.iteration}));
}

Polynomial primed(const Polynomial& value)
{
    const auto varies = [](const Atom& atom) {
        return atom.kind == Atom::Kind::Iteration || atom.kind == Atom::Kind::Data || atom.kind == Atom::Kind::Unknown;
    };
    Polynomial result;
    for (const auto& [monomial, coefficient] : value.terms()) {
        Polynomial term = coefficient;
        for (const AtomPtr& atom : monomial.atoms) {
            Atom copy = *atom;
            if (Polynomial(atom).mentions(varies)) {
                copy.name += '\'';
                std::ranges::transform(copy.operands, copy.operands.begin(), primed);
            }
            term = term * Polynomial(std::make_shared<const Atom>(std::move(copy)));
        }
        result = result + term;
    }
    return result;
}

Ranges::Ranges(const KernelFacts& facts, const LaunchSymbols& symbols)
    : Inequalities(namesOf(symbols))
    , m_kernelFacts(&facts)
    , m_symbols(&symbols)
{
    for (int axis = 0; axis < 3; ++axis) {
        for (const auto& [index, size] : {std::pair("blockIdx", "gridDim"), std::pair("threadIdx", "blockDim")}) {
            const Polynomial position = builtinPolynomial(index, axis);
            introduce(*soleAtom(position));
            assume(position);
            assume(builtinPolynomial(size, axis) - 1 - position);
            assume(builtinPolynomial(size, axis) - 1);
        }
        assume(builtinPolynomial("gridDim", axis) * builtinPolynomial("blockDim", axis) - 1);
        assume(Polynomial(maxBlockSize) - builtinPolynomial("blockDim", axis));
        assume(Polynomial(largestInt) - builtinPolynomial("gridDim", axis));
    }
    for (const auto& [name, node] : symbols.nodes) {
        const Polynomial value(std::make_shared<const Atom>(Atom{Atom::Kind::Parameter, name}));
        if (!node->type->isSigned && !node->is(Kind::Constant) && !node->isChoice)
            assume(value);
        if (isInt(*node->type)) {
            assume(Polynomial(largestInt) - value);
            assume(value + largestInt + 1);
        }
    }
}

void Ranges::enter(const Access& access, const Loop* loop)
{
    learn(access, loop, std::identity());
}

void Ranges::enterAgain(const Access& access)
{
    learn(access, nullptr, primed);
}

void Ranges::learn(const Access& access, const Loop* before,
                   const std::function<Polynomial(const Polynomial&)>& renamed)
{
    // A case label may lead past a test.
    if (std::ranges::any_of(access.statements, [](const Node* statement) { return statement->is(Kind::Switch); }))
        return;
    for (const size_t index : access.guards) {
        const Guard& guard = m_kernelFacts->guards[index];
        if (before && guard.node == before->node->child(1))
            return;
        const auto counted = std::ranges::find_if(access.loops, [&](size_t loop) {
            const Loop& candidate = m_kernelFacts->loops[loop];
            return guard.kind == Guard::Kind::Loop && candidate.counter && candidate.node->child(1) == guard.node;
        });
        if (counted == access.loops.end()) {
            learnTest(guard.node, renamed(guard.condition), guard.holds);
            continue;
        }
        Loop loop = m_kernelFacts->loops[*counted];
        for (Polynomial* part : {&loop.start, &loop.step, &loop.bound})
            *part = renamed(*part);
        const Proof proof = proveCounted(loop);
        const Polynomial iteration = renamed(iterationOf(loop));
        introduce(*soleAtom(iteration));
        assume(iteration);
        if (proof)
            assume(loop.bound - (loop.comparison == "<" ? 1 : 0) - loop.start - loop.step * iteration, *proof);
    }
}

Proof Ranges::proveCounted(const Loop& loop)
{
    if ((loop.comparison != "<" && loop.comparison != "<=") || loop.counter->type->bytes < 4)
        return std::nullopt;
    const NodePtr& test = unwrapped(loop.node->child(1));
    const NodePtr& tested = unwrapped(test->child(0));
    const NodePtr& inner = tested->is(Kind::Cast) ? unwrapped(tested->child(0)) : tested;
    if (!inner->is(Kind::Variable) || tested->type->kind != Type::Kind::Integer || tested->type->bytes < 4)
        return std::nullopt;
    for (const Polynomial* part : {&loop.start, &loop.step})
        learnOperations(*part);

    const bool isSigned = isInt(*tested->type) && isInt(*loop.counter->type);
    Proof start = proveBetween(isSigned ? -largestInt - 1 : 0, loop.start, largestInt);
    if (loop.counter->type->bytes > 4) {
        const NodePtr first = findNode(loop.node->child(0), [&](const NodePtr& node) {
            return node->is(Kind::Declare) ? node->variable.get() == loop.counter
                                           : node->is(Kind::Assign, "=") && assignedVariable(*node) == loop.counter;
        });
        const bool isPlain = first && first->children.back() && loop.step.constant();
        start = isPlain ? proveExact(first->children.back(), loop.start) : std::nullopt;
    }
    const Polynomial afterLast = loop.bound + loop.step - (loop.comparison == "<" ? 1 : 0);
    const Proof bound = both(proveExact(test->child(1), loop.bound), prove(Polynomial(largestInt) - afterLast));
    return both(both(start, bound), prove(loop.step - 1));
}

/// Proves that the machine's value of `operand` is `value` itself.
Proof Ranges::proveExact(const NodePtr& operand, const Polynomial& value)
{
    if (operand->type->kind != Type::Kind::Integer)
        return std::nullopt;
    // Arithmetic in 64 bits may build on a narrower value that has wrapped.
    const NodePtr& inner = uncast(operand);
    const auto symbol = m_symbols->nodes.find(value.toString());
    const bool isParameter =
        symbol != m_symbols->nodes.end() && inner->variable && symbol->second->variable == inner->variable;
    if (operand->type->bytes > 4 && inner->type->bytes > 4 && !isParameter && !inner->is(Kind::Literal)
        && !inner->is(Kind::Constant))
        return std::nullopt;
    learnOperations(value);
    return proveBetween(isInt(*operand->type) ? -largestInt - 1 : 0, value, largestInt);
}

void Ranges::learnTest(const NodePtr& test, const Polynomial& value, bool holds)
{
    const NodePtr& node = unwrapped(test);
    const AtomPtr atom = soleAtom(value);
    if (!atom || atom->operation != node->text || (!node->is(Kind::Binary) && !node->is(Kind::Unary, "!")))
        return;
    const std::string& op = node->text;
    const std::vector<Polynomial>& sides = atom->operands;
    if (op == "!" || op == (holds ? "&&" : "||")) {
        for (size_t index = 0; index < sides.size(); ++index)
            learnTest(node->child(index), sides[index], op == "!" ? !holds : holds);
        return;
    }
    const bool isEquality = op == (holds ? "==" : "!=");
    if (!isEquality && op != "<" && op != "<=" && op != ">" && op != ">=")
        return;
    // An unsigned value below one that fits an int fits too, so it cannot differ from its polynomial by 2^32.
    const size_t lower = op.starts_with('<') == holds ? 0 : 1;
    const Type& type = *node->child(lower)->type;
    const bool isCapped = !isEquality && type.kind == Type::Kind::Integer && type.bytes > 4 && !type.isSigned;
    Proof exact = proveExact(node->child(lower), sides[lower]);
    if (!exact && isCapped)
        exact = proveBetween(0, sides[lower], largestInt);
    exact = both(exact, proveExact(node->child(1 - lower), sides[1 - lower]));
    if (!exact)
        return;
    const Polynomial excess = (sides[0] - sides[1]) * (op.starts_with('>') == holds ? 1 : -1);
    const bool isStrict = !isEquality && (op.size() == 1) == holds;
    assume(excess - (isStrict ? 1 : 0), *exact);
    if (isEquality)
        assume(excess * -1, *exact);
}

void Ranges::learnOperations(const Polynomial& value)
{
    for (const Polynomial::Monomial& monomial : value.terms() | std::views::keys) {
        for (const AtomPtr& atom : monomial.atoms) {
            if (atom->kind == Atom::Kind::Operation && atom->operands.size() == 2 && !m_symbols->hasWideOperations)
                learnOperation(atom);
        }
    }
}

void Ranges::learnOperation(const AtomPtr& atom)
{
    const Polynomial result(atom);
    const Polynomial& left = atom->operands[0];
    const Polynomial& right = atom->operands[1];
    const std::string& op = atom->operation;
    learnOperations(left);
    learnOperations(right);
    if (!introduce(*atom))
        return;

    // Signed and unsigned arithmetic agree on operands in this range.
    Proof proof = proveBetween(op == "/" || op == "%" ? 1 : 0, right, largestInt);
    if (op != "&")
        proof = both(proof, proveBetween(0, left, largestInt));
    std::vector<Polynomial> ceilings;
    if (op == "%")
        ceilings = {left - result, right - 1 - result};
    else if (op == "/")
        ceilings = {left - result, left - right * result};
    else if (const int64_t bits = right.constant().value_or(-1); op == ">>" && bits >= 0 && bits < 32)
        ceilings = {left - result, left - result * (int64_t{1} << bits)};
    else if (op == "&")
        ceilings = {right - result};
    else if (op == "min")
        ceilings = {left - result, right - result};
    if (!proof || ceilings.empty())
        return;
    assume(result, *proof);
    for (const Polynomial& ceiling : ceilings)
        assume(ceiling, *proof);
}

} // namespace heddle
