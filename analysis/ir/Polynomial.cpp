#include "Polynomial.h"

#include <algorithm>
#include <cstdlib>

namespace heddle {

namespace {

bool byName(const AtomPtr& left, const AtomPtr& right)
{
    return left->name < right->name;
}

bool atomMentions(const Atom& atom, const std::function<bool(const Atom&)>& matches)
{
    return matches(atom)
        || std::ranges::any_of(atom.operands, [&](const Polynomial& operand) { return operand.mentions(matches); });
}

} // namespace

bool Polynomial::Monomial::operator<(const Monomial& other) const
{
    return std::ranges::lexicographical_compare(atoms, other.atoms, byName);
}

Polynomial::Polynomial(int64_t constant)
{
    add({}, constant);
}

Polynomial::Polynomial(AtomPtr atom)
{
    add({{std::move(atom)}}, 1);
}

// Coefficients wrap at 64 bits, as hash functions in kernels make them do.
void Polynomial::add(const Monomial& monomial, uint64_t coefficient)
{
    int64_t& sum = m_terms[monomial];
    sum = int64_t(uint64_t(sum) + coefficient);
    if (sum == 0)
        m_terms.erase(monomial);
}

Polynomial Polynomial::operator+(const Polynomial& other) const
{
    Polynomial sum = *this;
    for (const auto& [monomial, coefficient] : other.m_terms)
        sum.add(monomial, coefficient);
    return sum;
}

Polynomial Polynomial::operator*(const Polynomial& other) const
{
    Polynomial product;
    for (const auto& [left, leftCoefficient] : m_terms) {
        for (const auto& [right, rightCoefficient] : other.m_terms) {
            Monomial merged;
            std::ranges::merge(left.atoms, right.atoms, std::back_inserter(merged.atoms), byName);
            product.add(merged, uint64_t(leftCoefficient) * uint64_t(rightCoefficient));
        }
    }
    return product;
}

std::optional<int64_t> Polynomial::constant() const
{
    return evaluate([](const Atom&) { return std::nullopt; });
}

bool Polynomial::mentions(const std::function<bool(const Atom&)>& matches) const
{
    return std::ranges::any_of(m_terms, [&](const auto& term) {
        return std::ranges::any_of(term.first.atoms, [&](const AtomPtr& atom) { return atomMentions(*atom, matches); });
    });
}

std::optional<Polynomial> Polynomial::coefficientOf(const std::string& atomName) const
{
    const auto isWanted = [&](const Atom& atom) { return atom.name == atomName; };
    Polynomial result;
    for (const auto& [monomial, coefficient] : m_terms) {
        Monomial rest = monomial;
        const size_t degree = std::erase_if(rest.atoms, [&](const AtomPtr& atom) { return isWanted(*atom); });
        if (degree > 1
            || std::ranges::any_of(rest.atoms, [&](const AtomPtr& atom) { return atomMentions(*atom, isWanted); }))
            return std::nullopt;
        if (degree == 1)
            result.add(rest, coefficient);
    }
    return result;
}

std::optional<int64_t> Polynomial::evaluate(const std::function<std::optional<int64_t>(const Atom&)>& valueOf) const
{
    uint64_t sum = 0;
    for (const auto& [monomial, coefficient] : m_terms) {
        uint64_t product = coefficient;
        for (const AtomPtr& atom : monomial.atoms) {
            const std::optional<int64_t> value = valueOf(*atom);
            if (!value)
                return std::nullopt;
            product *= uint64_t(*value);
        }
        sum += product;
    }
    return int64_t(sum);
}

std::string Polynomial::toString() const
{
    std::string text;
    for (const auto& [monomial, coefficient] : m_terms) {
        const uint64_t magnitude = coefficient < 0 ? 0 - uint64_t(coefficient) : uint64_t(coefficient);
        std::string term = magnitude != 1 || monomial.atoms.empty() ? std::to_string(magnitude) : "";
        for (const AtomPtr& atom : monomial.atoms)
            term += (term.empty() ? "" : "*") + atom->name;
        if (!text.empty())
            text += coefficient < 0 ? " - " : " + ";
        else if (coefficient < 0)
            text += '-';
        text += term;
    }
    return text.empty() ? "0" : text;
}

Polynomial builtinPolynomial(const std::string& name, int axis)
{
    static const std::map<std::string, Atom::Kind> kinds{{"threadIdx", Atom::Kind::ThreadIdx},
                                                         {"blockIdx", Atom::Kind::BlockIdx},
                                                         {"blockDim", Atom::Kind::BlockDim},
                                                         {"gridDim", Atom::Kind::GridDim}};
    return Polynomial(
        std::make_shared<const Atom>(Atom{.kind = kinds.at(name), .name = name + '.' + "xyz"[axis], .value = axis}));
}

Polynomial logicalThreadPolynomial(int axis)
{
    return builtinPolynomial("blockIdx", axis) * builtinPolynomial("blockDim", axis)
        + builtinPolynomial("threadIdx", axis);
}

} // namespace heddle
