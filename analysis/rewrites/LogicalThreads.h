#pragma once

#include "Draft.h"

/// A kernel whose threads do not cooperate is a loop nest over the extent of its launch. These functions
/// separate those logical threads from the hardware's, so that any mapping can run them.
namespace heddle {

/// The axes on which the kernel or a callee reads threadIdx, blockIdx, blockDim or gridDim, in order.
std::vector<int> axesReadBy(const Draft& draft);

/// Why the threads cannot be mapped anew with `axes` on the hardware's x, y and z, if so.
std::optional<Refusal> mappingObstacle(const Draft& draft, const std::vector<int>& axes);

/// Runs the same logical threads with `axes` on the hardware's x, y and z, in blocks of `block`.
/// It replaces an earlier mapping.
void mapThreads(Draft& draft, const std::vector<int>& axes, const Dim3& block);

} // namespace heddle
