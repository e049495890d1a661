#pragma once

#include "Draft.h"

/// A kernel whose threads do not cooperate is a loop nest over the extent of its launch. Any mapping can run those
/// logical threads.
namespace heddle {

/// The axes on which the body or a callee reads threadIdx, blockIdx, blockDim or gridDim, in order.
std::vector<int> axesReadBy(const Draft& draft);

/// The axis on which `node` is `blockIdx * blockDim + threadIdx`, however it is spelled.
std::optional<int> positionAxisOf(const NodePtr& node);
/// The axis on which `node` is `gridDim * blockDim`.
std::optional<int> extentAxisOf(const NodePtr& node);

/// Why the threads cannot be mapped anew with `axes` on the hardware's x, y and z, if so.
std::optional<Refusal> mappingObstacle(const Draft& draft, const std::vector<int>& axes);
/// Why a hardware thread cannot run several of them, as far as that shows without trying.
std::optional<Refusal> itemsObstacle(const Draft& draft);

/// The same for threads that cooperate, which can only be merged.
std::optional<Refusal> mergeObstacle(const Draft& draft);

/// The draft's mapping, or one that keeps the order of axes in blocks of a common shape.
ThreadMapping mappingOf(const Draft& draft);

/// Gives the launch `extent` threads on an axis that it did not use, and that the body now reads as a position.
/// `extent` is in terms of the kernel's parameters and named constants.
void addLogicalAxis(Draft& draft, int axis, const NodePtr& extent);

} // namespace heddle
