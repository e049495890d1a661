#include "LinearEquation.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace heddle {

namespace {

constexpr int maxSteps = 400;
constexpr double maxMagnitude = 0x1p60;

int64_t floorDivide(int64_t dividend, int64_t divisor)
{
    return dividend / divisor - (dividend % divisor < 0 ? 1 : 0);
}

/// Fixes one variable after another, from the largest coefficient down.
class Search {
public:
    explicit Search(const std::vector<BoundedTerm>& terms)
        : m_values(terms.size())
    {
        for (size_t index = 0; index < terms.size(); ++index) {
            const BoundedTerm& term = terms[index];
            const bool isNegated = term.coefficient < 0;
            m_levels.push_back(
                {isNegated ? BoundedTerm{-term.coefficient, -term.high, -term.low} : term, index, isNegated});
        }
        std::ranges::sort(m_levels, std::greater<>(), [](const Level& level) { return level.term.coefficient; });
        for (size_t depth = m_levels.size(); depth-- > 1;) {
            const Level& inner = m_levels[depth];
            Level& outer = m_levels[depth - 1];
            outer.restLow = inner.restLow + inner.term.coefficient * inner.term.low;
            outer.restHigh = inner.restHigh + inner.term.coefficient * inner.term.high;
            outer.restDivisor = std::gcd(inner.restDivisor, inner.term.coefficient);
        }
    }

    Solution run(int64_t target)
    {
        if (reaches(0, target))
            return {Solution::Status::Found, std::move(m_values)};
        return {m_steps > maxSteps ? Solution::Status::Undecided : Solution::Status::None};
    }

private:
    struct Level {
        BoundedTerm term; ///< with a coefficient that is not negative
        size_t index = 0;
        bool isNegated = false;
        // What the terms after this one can add up to.
        int64_t restLow = 0;
        int64_t restHigh = 0;
        int64_t restDivisor = 0;
    };

    bool reaches(size_t depth, int64_t target)
    {
        if (depth == m_levels.size())
            return target == 0;
        const Level& level = m_levels[depth];
        auto [coefficient, low, high] = level.term;
        if (coefficient == 0) {
            low = high = std::clamp<int64_t>(0, low, high);
        } else {
            if (target % std::gcd(coefficient, level.restDivisor) != 0)
                return false;
            low = std::max(low, -floorDivide(level.restHigh - target, coefficient));
            high = std::min(high, floorDivide(target - level.restLow, coefficient));
        }
        const auto tryValue = [&](int64_t value) {
            m_values[level.index] = level.isNegated ? -value : value;
            return reaches(depth + 1, target - coefficient * value);
        };
        for (int64_t up = std::max<int64_t>(low, 0), down = std::min<int64_t>(high, -1); up <= high || down >= low;
             ++up, --down) {
            if (++m_steps > maxSteps)
                return false;
            if ((up <= high && tryValue(up)) || (down >= low && tryValue(down)))
                return true;
        }
        return false;
    }

    std::vector<Level> m_levels;
    std::vector<int64_t> m_values;
    int m_steps = 0;
};

} // namespace

Solution solve(const std::vector<BoundedTerm>& terms, int64_t target)
{
    double magnitude = std::abs(double(target));
    for (const BoundedTerm& term : terms) {
        if (term.low > term.high)
            return {};
        magnitude +=
            std::abs(double(term.coefficient)) * (std::abs(double(term.low)) + std::abs(double(term.high)) + 1);
    }
    return magnitude < maxMagnitude ? Search(terms).run(target) : Solution{Solution::Status::Undecided};
}

} // namespace heddle
