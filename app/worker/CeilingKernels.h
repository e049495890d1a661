#pragma once

#include "core/worker/Messages.h"

namespace heddle {

/// Runs kernels that each press against one limit of the device, for milliseconds at a time. Throws CudaError.
Ceilings measureCeilings();

} // namespace heddle
