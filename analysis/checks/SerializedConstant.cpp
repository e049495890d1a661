// table[threadIdx.x], for a __constant__ table: constant memory serves one address at a time.
#include "CheckSupport.h"
#include "Checks.h"

#include <algorithm>
#include <fmt/format.h>

namespace heddle {

std::vector<Finding> findSerializedConstants(const KernelModel& model)
{
    constexpr double minAddresses = 4;
    const auto addressesOf = [&](const AccessAnalysis& access) {
        return model.samplesOf(access).elements / model.samplesOf(access).executions;
    };
    const auto wasteOf = [&](const AccessAnalysis& access) {
        const bool isWasteful =
            access.pattern == AccessAnalysis::Pattern::Serialized && addressesOf(access) >= minAddresses;
        return isWasteful ? addressesOf(access) - 1 : 0;
    };
    std::vector<Finding> findings;
    for (const AccessAnalysis* access : worstOfEachArray(model, wasteOf)) {
        const Placement& placement = *std::ranges::find(model.analysis.placements, access->array, &Placement::array);
        findings.push_back(
            {.range = access->range,
             .message = fmt::format("the lanes of a warp read different elements of the constant array '{}'{}",
                                    access->array, assuming(*access)),
             .cost = fmt::format("each request is replayed for {:.3g} addresses{}", addressesOf(*access),
                                 predictedGain(placement.gain)),
             .remedy = "keep it in global memory behind a const __restrict__ pointer, or in shared memory"});
    }
    return findings;
}

} // namespace heddle
