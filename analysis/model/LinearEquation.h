#pragma once

#include <cstdint>
#include <vector>

namespace heddle {

/// `coefficient * x`, for an integer x from `low` to `high`.
struct BoundedTerm {
    int64_t coefficient = 0;
    int64_t low = 0;
    int64_t high = 0;
};

struct Solution {
    enum class Status : uint8_t { None, Found, Undecided };

    Status status = Status::None;
    std::vector<int64_t> values; ///< one for each term, if found
};

/// Looks for values whose terms add up to `target`, trying those nearest to zero first. The search is exact, but
/// gives up after a few hundred steps, which nested array indices never need.
Solution solve(const std::vector<BoundedTerm>& terms, int64_t target);

} // namespace heddle
