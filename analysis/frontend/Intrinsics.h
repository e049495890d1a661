#pragma once

#include "analysis/ir/Program.h"

namespace heddle {

/// Classifies a function that is declared in the system header at `headerPath`, or by the compiler if that is empty.
Intrinsic classifyIntrinsic(std::string_view name, std::string_view headerPath);

} // namespace heddle
