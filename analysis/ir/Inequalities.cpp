#include "Inequalities.h"

#include <algorithm>
#include <cstdlib>
#include <numeric>
#include <ranges>
#include <utility>

namespace heddle {

namespace {

// A size limit this high stops almost no launch.
constexpr int64_t routineLimit = 1 << 22;
// Coefficients wrap at 64 bits, so products that could come near are not formed.
constexpr double maxProduct = 0x1p52;

int64_t constantTerm(const Polynomial& value)
{
    const auto found = value.terms().find({});
    return found == value.terms().end() ? 0 : found->second;
}

double weightOf(const Polynomial& value)
{
    double weight = 0;
    for (const int64_t coefficient : value.terms() | std::views::values)
        weight += std::abs(double(coefficient));
    return weight;
}

bool hasNoNegativeTerm(const Polynomial& value)
{
    return std::ranges::all_of(value.terms(), [](const auto& term) { return term.second > 0; });
}

/// The same inequality in lowest terms: `4*i - 3 >= 0` becomes `i - 1 >= 0`.
Polynomial reduced(const Polynomial& value)
{
    int64_t divisor = 0;
    for (const auto& [monomial, coefficient] : value.terms())
        divisor = monomial.atoms.empty() ? divisor : std::gcd(divisor, coefficient);
    if (divisor <= 1)
        return value;
    Polynomial result;
    for (const auto& [monomial, coefficient] : value.terms())
        result = result + termOf(monomial, coefficient / divisor - (coefficient % divisor < 0 ? 1 : 0));
    return result;
}

/// Whether each term of `added` is a factor of a product in `subtracted`, as in `rows * pitch <= pitch`.
bool isSwallowed(const Polynomial& added, const Polynomial& subtracted)
{
    return added != 0 && std::ranges::all_of(added.terms(), [&](const auto& term) {
               return std::ranges::any_of(subtracted.terms(), [&](const auto& product) {
                   const std::vector<AtomPtr>& factors = product.first.atoms;
                   return factors.size() > 1
                       && std::ranges::contains(factors, term.first.atoms.front()->name, &Atom::name);
               });
           });
}

/// A condition that implies `value >= 0` for non-negative atoms. What it adds is linear, so that a launcher
/// can test it exactly.
std::optional<Polynomial> conditionFor(const Polynomial& value, Latitude latitude)
{
    const int64_t constant = constantTerm(value);
    Polynomial added;
    Polynomial subtracted;
    for (const auto& [monomial, coefficient] : value.terms()) {
        if (coefficient < 0 && !monomial.atoms.empty())
            subtracted = subtracted - termOf(monomial, coefficient);
        else if (monomial.atoms.size() == 1)
            added = added + termOf(monomial, coefficient);
    }
    if (constant >= routineLimit)
        return reduced(Polynomial(constant) - subtracted);
    Latitude needed = Latitude::Relations;
    if (subtracted == 0 && constant >= -1)
        needed = Latitude::Routine;
    else if (!value.mentions([](const Atom& atom) { return atom.kind == Atom::Kind::Parameter; }))
        needed = Latitude::Shapes;
    else if (added == 0)
        needed = Latitude::Limits;
    const Polynomial condition = added - subtracted + constant;
    const int64_t atSmallestLaunch = *condition.evaluate(
        [](const Atom& atom) { return std::optional(atom.kind == Atom::Kind::Constant ? atom.value : 1); });
    const bool isOutgrown = presentValue(added)
        || std::ranges::any_of(subtracted.terms(), [](const auto& term) { return term.first.atoms.size() > 1; });
    if (latitude < needed || (isOutgrown && atSmallestLaunch < 0) || isSwallowed(added, subtracted))
        return std::nullopt;
    return reduced(condition);
}

Proof signConditionsFor(const Polynomial& value)
{
    Proof proof = Conditions();
    for (const Polynomial::Monomial& monomial : value.terms() | std::views::keys) {
        for (const AtomPtr& atom : monomial.atoms) {
            if (presentValue(Polynomial(atom)).value_or(0) < 0)
                return std::nullopt;
            proof = both(proof, Conditions{Polynomial(atom)});
        }
    }
    return proof;
}

} // namespace

Polynomial termOf(const Polynomial::Monomial& monomial, int64_t coefficient)
{
    Polynomial term = coefficient;
    for (const AtomPtr& atom : monomial.atoms)
        term = term * Polynomial(atom);
    return term;
}

std::optional<int64_t> presentValue(const Polynomial& value)
{
    return value.evaluate(
        [](const Atom& atom) { return atom.kind == Atom::Kind::Constant ? std::optional(atom.value) : std::nullopt; });
}

Proof both(Proof one, const Proof& other)
{
    if (!one || !other)
        return std::nullopt;
    for (const Polynomial& condition : *other) {
        if (!std::ranges::contains(*one, condition))
            one->push_back(condition);
    }
    return one;
}

Conditions simplified(const Conditions& conditions)
{
    // Every proof asks that the atoms of its conditions are not negative, and comparing terms leans on that.
    const auto implies = [](const Polynomial& strong, const Polynomial& weak) {
        const Polynomial slack = weak - strong;
        return hasNoNegativeTerm(slack) && (slack.constant() || !hasNoNegativeTerm(weak - constantTerm(weak)));
    };
    Conditions kept;
    for (const Polynomial& condition : conditions) {
        if (std::ranges::any_of(kept, [&](const Polynomial& other) { return implies(other, condition); }))
            continue;
        std::erase_if(kept, [&](const Polynomial& other) { return implies(condition, other); });
        kept.push_back(condition);
    }
    return kept;
}

Inequalities::Inequalities(std::set<std::string> invariants)
    : m_invariants(std::move(invariants))
{
}

bool Inequalities::introduce(const Atom& atom)
{
    return m_ranks.emplace(atom.name, m_ranks.size()).second;
}

void Inequalities::assume(const Polynomial& nonNegative, Conditions conditions)
{
    if (weightOf(nonNegative) < maxProduct)
        m_facts.push_back({reduced(nonNegative), std::move(conditions)});
}

std::string Inequalities::latestAtom(const Polynomial& value) const
{
    std::pair<size_t, std::string> latest;
    for (const Polynomial::Monomial& monomial : value.terms() | std::views::keys) {
        for (const AtomPtr& atom : monomial.atoms) {
            const auto rank = m_ranks.find(atom->name);
            if (!m_invariants.contains(atom->name))
                latest = std::max(latest, {rank == m_ranks.end() ? m_ranks.size() : rank->second, atom->name});
        }
    }
    return latest.second;
}

// Later facts come first: a guard says more than the launch's shape does.
std::vector<Inequalities::Elimination> Inequalities::eliminations(const Polynomial& value) const
{
    const std::string atom = latestAtom(value);
    const std::optional<Polynomial> factor = value.coefficientOf(atom);
    if (!factor)
        return {};
    const Proof rises = prove(*factor);
    const Proof falls = prove(*factor * -1);
    std::vector<Elimination> found;
    for (const Fact& fact : std::views::reverse(m_facts)) {
        const auto slope = latestAtom(fact.value) == atom ? fact.value.coefficientOf(atom) : std::nullopt;
        if (!slope || weightOf(value) * weightOf(*slope) + weightOf(*factor) * weightOf(fact.value) > maxProduct)
            continue;
        if (*slope == *factor) {
            found.push_back({value - fact.value, 1, fact.conditions});
        } else if (const std::optional<int64_t> step = slope->constant()) {
            const int64_t sign = *step > 0 ? 1 : -1;
            if (const Proof proof = both(fact.conditions, sign > 0 ? rises : falls))
                found.push_back({(value * *step - *factor * fact.value) * sign, *step * sign, *proof});
        }
    }
    return found;
}

Proof Inequalities::prove(const Polynomial& nonNegative, Latitude latitude) const
{
    if (weightOf(nonNegative) > maxProduct)
        return std::nullopt;
    const Polynomial value = reduced(nonNegative);
    if (isInvariant(value))
        return proveInvariant(value, latitude);
    for (const Elimination& step : eliminations(value)) {
        if (Proof proof = both(step.conditions, prove(step.rest + (step.scale - 1), latitude)))
            return proof;
    }
    return std::nullopt;
}

Proof Inequalities::proveBetween(const Polynomial& least, const Polynomial& value, const Polynomial& most,
                                 Latitude latitude) const
{
    const auto sparingly = [&](const Polynomial& claim) {
        Proof proof;
        for (const Latitude level : {Latitude::Routine, Latitude::Shapes, Latitude::Relations, Latitude::Limits}) {
            if (!proof && level <= latitude)
                proof = prove(claim, level);
        }
        return proof;
    };
    return both(sparingly(value - least), sparingly(most - value));
}

Proof Inequalities::proveInvariant(const Polynomial& value, Latitude latitude) const
{
    if (const std::optional<int64_t> constant = value.constant())
        return *constant >= 0 ? Proof(Conditions()) : std::nullopt;
    for (const Fact& fact : m_facts) {
        const Polynomial slack = value - fact.value;
        if (slack.constant().value_or(-1) >= 0)
            return fact.conditions;
    }
    Proof signs = signConditionsFor(value);
    if (hasNoNegativeTerm(value))
        return signs;
    // What holds of this build's constants holds of all its launches.
    const std::optional<Polynomial> condition = conditionFor(value, presentValue(value) ? Latitude::Limits : latitude);
    if (!condition || presentValue(*condition).value_or(0) < 0)
        return std::nullopt;
    return both(signs, Conditions{*condition});
}

std::optional<std::pair<Polynomial, Conditions>> Inequalities::upperBound(const Polynomial& value) const
{
    if (isInvariant(value))
        return std::pair(value, Conditions());
    for (const Elimination& step : eliminations(value * -1)) {
        if (const auto bound = step.scale == 1 ? upperBound(step.rest * -1) : std::nullopt)
            return std::pair(bound->first, *both(bound->second, step.conditions));
    }
    return std::nullopt;
}

} // namespace heddle
