#pragma once

#include "core/worker/Messages.h"

namespace heddle {

Platform describePlatform();

} // namespace heddle
