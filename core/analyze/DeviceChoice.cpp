#include "DeviceChoice.h"

#include "core/worker/Worker.h"

namespace heddle {

Result<Device> chooseDevice(const std::string& name, const Toolchain& toolchain)
{
    if (!name.empty())
        return findDevice(name);
    static const Device present = [&] {
        const Result<Platform> platform = describePlatform(toolchain);
        return platform && platform->deviceProblem.empty() ? liveDevice(platform->device) : defaultDevice();
    }();
    return present;
}

} // namespace heddle
