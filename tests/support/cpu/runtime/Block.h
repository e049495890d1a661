#pragma once

#include <heddle_cpu/Launch.h>

namespace heddle::cpu {

// Runs every thread of the block at blockIdx to its end. Each thread, and then each warp, gets as far
// ahead of the next as its synchronisation allows, which is what makes a missing barrier show.
void runBlock(const LaunchShape& shape, ThreadBody body, bool isDescending);

} // namespace heddle::cpu
