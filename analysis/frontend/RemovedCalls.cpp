#include "RemovedCalls.h"

#include <array>
#include <fmt/format.h>

namespace heddle {

std::span<const RemovedCall> removedCalls()
{
    static constexpr std::array<RemovedCall, 6> calls{{{"cudaThreadSynchronize", "cudaDeviceSynchronize"},
                                                       {"cudaThreadExit", "cudaDeviceReset"},
                                                       {"cudaThreadSetLimit", "cudaDeviceSetLimit"},
                                                       {"cudaThreadGetLimit", "cudaDeviceGetLimit"},
                                                       {"cudaThreadSetCacheConfig", "cudaDeviceSetCacheConfig"},
                                                       {"cudaThreadGetCacheConfig", "cudaDeviceGetCacheConfig"}}};
    return calls;
}

const std::string& removedCallsHeader()
{
    // Templates lose to any plain function of the same name.
    static const std::string header = [] {
        std::string text = "#include <cuda_runtime_api.h>\n";
        for (const auto& [name, successor] : removedCalls()) {
            text += fmt::format("#ifndef {0}\ntemplate <class... Arguments> cudaError_t {0}(Arguments... arguments) "
                                "{{ return {1}(arguments...); }}\n#endif\n",
                                name, successor);
        }
        return text;
    }();
    return header;
}

} // namespace heddle
