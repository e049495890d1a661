#pragma once

#include <cstddef>

namespace heddle::cpu {

// Makes exactly this much dynamic shared memory addressable, or returns false where a GPU would refuse.
bool reserveDynamicShared(std::size_t bytes);

// Fills all shared memory with rubbish, so that a block gains nothing from the one before it.
void scrambleSharedMemory();

} // namespace heddle::cpu
