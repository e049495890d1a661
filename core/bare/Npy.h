#pragma once

#include "analysis/bare/BareInputs.h"
#include "analysis/support/Result.h"

namespace heddle {

/// Where the numbers lie in a file that `numpy.save` wrote.
Result<BufferContents> npyContentsOf(const std::string& path);

} // namespace heddle
