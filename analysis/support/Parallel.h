#pragma once

#include <cstddef>
#include <functional>

namespace heddle {

/// Calls `work` with each index below `count`, on all cores. Inside such work, it stays on the calling thread.
void forEachInParallel(size_t count, const std::function<void(size_t)>& work);

} // namespace heddle
