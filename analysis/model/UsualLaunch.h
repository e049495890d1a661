#pragma once

#include "analysis/ir/Program.h"
#include "analysis/support/Dim3.h"

/// For kernels whose launch the source does not show.
namespace heddle {

/// How many axes, counted from x, the code reads of one builtin, or of any if `builtin` is empty.
size_t axesRead(const std::vector<const Function*>& functions, std::string_view builtin = {});

Dim3 usualBlockFor(size_t axisCount);

} // namespace heddle
