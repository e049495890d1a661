#pragma once

#include "analysis/model/Device.h"
#include "core/build/Toolchain.h"

namespace heddle {

/// The card that `name` means. For an empty name, the GPU of this machine, or else the default card.
Result<Device> chooseDevice(const std::string& name, const Toolchain& toolchain);

} // namespace heddle
