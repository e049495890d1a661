#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace heddle {

struct Atom;
using AtomPtr = std::shared_ptr<const Atom>;

/// A sum of products of atoms, with integer coefficients. It stands for the mathematical value: that the
/// source's arithmetic does not wrap is a fact that each conclusion must prove or guard.
class Polynomial {
public:
    /// A product of atoms, sorted by name.
    struct Monomial {
        std::vector<AtomPtr> atoms;
        bool operator<(const Monomial& other) const;
        bool operator==(const Monomial& other) const { return !(*this < other) && !(other < *this); }
    };

    Polynomial(int64_t constant = 0);
    explicit Polynomial(AtomPtr atom);

    Polynomial operator+(const Polynomial& other) const;
    Polynomial operator-(const Polynomial& other) const { return *this + other * -1; }
    Polynomial operator*(const Polynomial& other) const;
    bool operator==(const Polynomial&) const = default;

    const std::map<Monomial, int64_t>& terms() const { return m_terms; }
    std::optional<int64_t> constant() const;
    /// Whether an atom matches, those inside operations included.
    bool mentions(const std::function<bool(const Atom&)>& matches) const;
    /// `c` where this is `c * atom + rest` and neither `c` nor `rest` mentions the atom.
    std::optional<Polynomial> coefficientOf(const std::string& atomName) const;
    /// The value, where `valueOf` knows each atom.
    std::optional<int64_t> evaluate(const std::function<std::optional<int64_t>(const Atom&)>& valueOf) const;
    std::string toString() const;

private:
    void add(const Monomial& monomial, uint64_t coefficient);

    std::map<Monomial, int64_t> m_terms;
};

/// An integer that the algebra does not look into. Atoms with one name have one value.
struct Atom {
    enum class Kind : uint8_t {
        ThreadIdx,
        BlockIdx,
        BlockDim,
        GridDim,
        Parameter, ///< a kernel's argument, or a member of one
        Constant, ///< a named compile-time value, which another build may change
        Iteration, ///< how often a loop's body has run so far
        Operation, ///< `operation` applied to `operands`: division, remainder, min and the like
        Data, ///< read from memory at the offset in `operands`
        Unknown,
    };

    Kind kind = Kind::Unknown;
    std::string name;
    int64_t value = 0; ///< the axis of a builtin, or the present value of a constant
    std::string operation;
    std::vector<Polynomial> operands;
};

/// `name` is threadIdx, blockIdx, blockDim or gridDim.
Polynomial builtinPolynomial(const std::string& name, int axis);
/// `blockIdx * blockDim + threadIdx` on one axis.
Polynomial logicalThreadPolynomial(int axis);

} // namespace heddle
