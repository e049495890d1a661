#pragma once

#include "AccessAnalysis.h"
#include "analysis/support/Dim3.h"

namespace heddle {

/// Where one array is best kept. A gain is a predicted ratio of kernel times, and 1 where nothing would change.
struct Placement {
    std::string array;
    MemorySpace present = MemorySpace::Unknown;
    MemorySpace advised = MemorySpace::Unknown;
    std::string reason;
    double gain = 1;
};

/// A launch of the same logical threads.
struct ShapeAdvice {
    Dim3 grid{};
    Dim3 block{};
    bool swapsAxes = false; ///< threadIdx.x takes over the index that threadIdx.y has, and the reverse
    bool isChange = false;
    std::string reason;
    double gain = 1;
};

} // namespace heddle
