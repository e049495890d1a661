#pragma once

#include "core/worker/Messages.h"

namespace heddle {

/// A Binary, or a Failure with the compiler's messages. It needs no GPU.
WorkerReply compile(const Compile& request);

} // namespace heddle
