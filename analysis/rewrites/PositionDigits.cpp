#include "PositionDigits.h"

#include <algorithm>
#include <fmt/format.h>

namespace heddle {

namespace {

// Each pair of them is tried.
constexpr size_t maxDivisors = 6;

class DigitReader {
public:
    DigitReader(int axis, std::vector<Polynomial> radices)
        : m_axis(axis)
        , m_radices(std::move(radices))
    {
    }

    PositionDigits read(const std::vector<Division>& divisions) const
    {
        PositionDigits digits{m_radices};
        const auto hasEffect = [](const NodePtr& node) {
            return node->is(Node::Kind::Call) || node->is(Node::Kind::Assign) || node->is(Node::Kind::Postfix)
                || node->is(Node::Kind::Unary, "++") || node->is(Node::Kind::Unary, "--");
        };
        for (const Division& division : divisions) {
            const NodePtr& node = division.node;
            const auto isSeenOtherwise = [&](const Division& other) {
                return other.node == node && (other.dividend != division.dividend || other.divisor != division.divisor);
            };
            const std::optional<DigitRun> run = resultOf(node->text.front(), division.dividend, division.divisor);
            if (run && !findNode(node->child(0), hasEffect) && !findNode(node->child(1), hasEffect)
                && std::ranges::none_of(divisions, isSeenOtherwise))
                digits.results[node.get()] = *run;
        }
        return digits;
    }

private:
    Polynomial valueOf(const DigitRun& run) const
    {
        const Polynomial lowest(
            std::make_shared<const Atom>(Atom{Atom::Kind::Unknown, fmt::format("digit#{}", run.first)}));
        return run.first == run.last ? lowest : lowest + m_radices[run.first] * valueOf({run.first + 1, run.last});
    }

    std::optional<DigitRun> resultOf(char op, const Polynomial& dividend, const Polynomial& divisor) const
    {
        const Polynomial value = inDigits(dividend);
        for (size_t first = 0; first < m_radices.size(); ++first) {
            for (size_t last = first + 1; last <= m_radices.size(); ++last) {
                Polynomial product = 1;
                for (size_t cut = first; cut < last && valueOf({first, last}) == value; ++cut) {
                    product = product * m_radices[cut];
                    if (product == divisor)
                        return op == '/' ? DigitRun{cut + 1, last} : DigitRun{first, cut};
                }
            }
        }
        return std::nullopt;
    }

    Polynomial inDigits(const AtomPtr& atom) const
    {
        // The other parts of the position cancel only where the source has all of it.
        if (atom->kind == Atom::Kind::ThreadIdx && atom->value == m_axis)
            return valueOf({0, m_radices.size()}) - logicalThreadPolynomial(m_axis) + Polynomial(atom);
        const std::optional<DigitRun> run = atom->operation == "/" || atom->operation == "%"
            ? resultOf(atom->operation.front(), atom->operands[0], atom->operands[1])
            : std::nullopt;
        return run ? valueOf(*run) : Polynomial(atom);
    }

    Polynomial inDigits(const Polynomial& value) const
    {
        Polynomial sum;
        for (const auto& [monomial, coefficient] : value.terms()) {
            Polynomial product = coefficient;
            for (const AtomPtr& atom : monomial.atoms)
                product = product * inDigits(atom);
            sum = sum + product;
        }
        return sum;
    }

    int m_axis;
    std::vector<Polynomial> m_radices;
};

} // namespace

PositionDigits positionDigitsOf(const KernelFacts& facts, int axis, size_t count,
                                const std::function<bool(const Polynomial&)>& isRadix)
{
    const auto isOnAxis = [&](const Atom& atom) { return atom.kind == Atom::Kind::BlockIdx && atom.value == axis; };
    std::vector<Polynomial> divisors;
    for (const Division& division : facts.divisions) {
        if (divisors.size() < maxDivisors && division.dividend.mentions(isOnAxis)
            && !std::ranges::contains(divisors, division.divisor) && isRadix(division.divisor))
            divisors.push_back(division.divisor);
    }
    PositionDigits best;
    std::vector<Polynomial> radices;
    const std::function<void()> extend = [&] {
        if (radices.size() == count) {
            PositionDigits digits = DigitReader(axis, radices).read(facts.divisions);
            if (digits.results.size() > best.results.size())
                best = std::move(digits);
            return;
        }
        for (const Polynomial& divisor : divisors) {
            radices.push_back(divisor);
            extend();
            radices.pop_back();
        }
    };
    extend();
    return best;
}

} // namespace heddle
