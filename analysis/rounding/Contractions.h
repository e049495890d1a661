#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

/// Reads from PTX which multiplications the compiler fused with which additions.
namespace heddle {

/// In a probe, each operation stands on the line of this file that has its node's id.
constexpr std::string_view probeFileName = "heddle-probe";

/// What became of one instance of an addition.
struct Contraction {
    enum class Kind : uint8_t {
        Separate, ///< it stays an addition
        Fused, ///< it is an fma; `products` holds the addend if that is a multiplication
        Open, ///< its `products` are left for ptxas to fuse or not
    };

    struct Product {
        int id = 0; ///< 0 for one that is not the user's
        bool isAlone = true; ///< in the addition's basic block, with no other use

        auto operator<=>(const Product&) const = default;
    };

    Kind kind = Kind::Separate;
    std::vector<Product> products;

    auto operator<=>(const Contraction&) const = default;
};

/// By node id, with one entry for each copy that inlining and unrolling made. Library code has the id 0.
using Contractions = std::map<int, std::multiset<Contraction>>;

/// The source's sums by id, each with the ids of the operations that are its operands.
using SumOperands = std::map<int, std::vector<int>>;

/// The compiler drops the label of a sum that it rebuilds, as for a negative factor. `sums` lets such an instruction
/// be known by its operands.
Contractions readContractions(std::string_view ptx, const SumOperands& sums = {});

/// The floating-point instructions with their registers renumbered: equal for two builds that compute alike.
std::string arithmeticOf(std::string_view ptx);

/// Whether the code has any multiplication that is fused, or could be.
bool hasProducts(std::string_view ptx);

} // namespace heddle
