#pragma once

#include "Dice.h"

#include <array>

namespace heddle::test {

/// A race-free kernel's body in the notation of RandomCode, and the launch that it needs.
struct RandomKernel {
    std::string body;
    std::string macros;
    int axisCount = 1;
    std::array<int, 3> blockSize{1, 1, 1}; ///< along x, y and z of the data, which the hardware's need not be
    bool needsWholeBlocks = false; ///< it has no guard
    std::string block; ///< the arguments of a dim3
    std::string grid;
    std::string sharedBytes; ///< empty for none
};

RandomKernel independentKernel(Dice& dice);
/// Its threads exchange values through shared tiles, between barriers.
RandomKernel cooperatingKernel(Dice& dice);
/// A stencil, a walk along rows, a product or a transposition.
RandomKernel patternedKernel(Dice& dice);

} // namespace heddle::test
