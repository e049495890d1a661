#pragma once

#include "Polynomial.h"

#include <set>

namespace heddle {

/// Polynomials in launch-invariant atoms. A proof holds for the launches that make all of them non-negative.
using Conditions = std::vector<Polynomial>;
using Proof = std::optional<Conditions>;

Proof both(Proof one, const Proof& other);
/// Without those that another one implies.
Conditions simplified(const Conditions& conditions);

/// What a proof may leave to a test at launch. Each level allows those before it.
enum class Latitude : uint8_t {
    Routine, ///< sizes are positive and not huge, as in nearly every launch
    Shapes, ///< `block.x <= TILE`, with no argument in it
    Relations, ///< `columns <= pitch`
    Limits, ///< `columns <= 32`
};

/// Facts of the form `p >= 0` over the integers, and what follows from them. Where it finds no proof it says so,
/// and the claim may still be true. Atoms are eliminated latest first, so introduce outer ones before inner ones.
class Inequalities {
public:
    /// Conditions may mention only the atoms that `invariants` names.
    explicit Inequalities(std::set<std::string> invariants);

    /// Returns whether the atom is new.
    bool introduce(const Atom& atom);
    /// A proof that uses the fact takes on its conditions.
    void assume(const Polynomial& nonNegative, Conditions conditions = {});

    Proof prove(const Polynomial& nonNegative, Latitude latitude = Latitude::Routine) const;
    Proof proveBetween(const Polynomial& least, const Polynomial& value, const Polynomial& most,
                       Latitude latitude = Latitude::Routine) const;
    /// A launch-invariant value that `value` never exceeds.
    std::optional<std::pair<Polynomial, Conditions>> upperBound(const Polynomial& value) const;
    bool isInvariant(const Polynomial& value) const { return latestAtom(value).empty(); }

private:
    struct Fact {
        Polynomial value;
        Conditions conditions;
    };
    /// `scale * value >= rest`, where `rest` lacks the latest atom of `value`.
    struct Elimination {
        Polynomial rest;
        int64_t scale = 1;
        Conditions conditions;
    };

    std::string latestAtom(const Polynomial& value) const;
    std::vector<Elimination> eliminations(const Polynomial& value) const;
    Proof proveInvariant(const Polynomial& value, Latitude latitude) const;

    std::set<std::string> m_invariants;
    std::map<std::string, size_t> m_ranks;
    std::vector<Fact> m_facts;
};

/// The product of a monomial's atoms and `coefficient`.
Polynomial termOf(const Polynomial::Monomial& monomial, int64_t coefficient);
/// The value in this build, if the only atoms are named constants.
std::optional<int64_t> presentValue(const Polynomial& value);

} // namespace heddle
