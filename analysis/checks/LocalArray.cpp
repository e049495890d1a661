// float bins[16]; bins[data[i]]++: registers cannot be indexed, so the array lives in local memory.
#include "CheckSupport.h"
#include "Checks.h"

#include <algorithm>
#include <fmt/format.h>

namespace heddle {

std::vector<Finding> findLocalArrays(const KernelModel& model)
{
    std::vector<Finding> findings;
    std::set<const Variable*> reported;
    for (const AccessAnalysis& access : model.analysis.accesses) {
        const Variable* array = model.factsOf(access).root.variable.get();
        if (access.space != MemorySpace::Local || !array || !reported.insert(array).second)
            continue;
        const Placement& placement = *std::ranges::find(model.analysis.placements, access.array, &Placement::array);
        findings.push_back(
            {.range = array->nameRange ? array->nameRange : access.range,
             .message = fmt::format(
                 "'{}' is indexed by a value that is known only at run time, so it lives in local memory", array->name),
             .cost = fmt::format("{} bytes a thread that are loaded and stored like global memory{}",
                                 array->type->bytes, predictedGain(placement.gain)),
             .remedy = "index it only with the counters of loops with constant bounds, or keep it in shared memory"});
    }
    return findings;
}

} // namespace heddle
