// The compiler ran out of registers, and keeps some values in local memory.
#include "CheckSupport.h"
#include "Checks.h"

#include <fmt/format.h>

namespace heddle {

std::vector<Finding> findRegisterSpills(const KernelModel& model)
{
    const std::optional<CompilerReport>& compiled = model.analysis.compiled;
    if (!compiled || compiled->spillBytes == 0)
        return {};
    return {{.range = kernelPlace(model),
             .message = fmt::format("the kernel needs more than its {} registers a thread", compiled->registers),
             .cost = fmt::format(
                 "the compiler reports {} bytes of spill stores, which go to local memory and are loaded again",
                 compiled->spillBytes),
             .remedy = model.analysis.kernel->launchBounds
                 ? "relax __launch_bounds__, which caps the registers, or keep fewer values alive at once"
                 : "keep fewer values alive at once: unroll less, give each thread less work, or split the kernel"}};
}

} // namespace heddle
