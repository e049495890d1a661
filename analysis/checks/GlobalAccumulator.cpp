// for (k...) out[i] += a[k]: a sum that lives in global memory, since the compiler must allow for `a` being `out`.
#include "CheckSupport.h"
#include "Checks.h"

#include <fmt/format.h>

namespace heddle {

std::vector<Finding> findGlobalAccumulators(const KernelModel& model)
{
    std::vector<Finding> findings;
    std::set<std::pair<std::string, size_t>> reported;
    for (const AccessAnalysis& store : model.analysis.accesses) {
        const std::optional<double> trips = accumulatorTrips(model, store);
        if (!trips || !reported.emplace(store.array, model.factsOf(store).loops.back()).second)
            continue;
        const Workload before = workloadOf(model);
        Workload after = before;
        keepInRegister(after, model, store);
        const std::string count =
            store.isCountAssumed ? "a store in each iteration" : fmt::format("{:.0f} stores a thread", *trips);
        findings.push_back({.range = store.range,
                            .message = fmt::format("'{}' is updated in global memory in every iteration", store.text),
                            .cost = fmt::format("{} where one would do, and the loop's loads wait for them{}", count,
                                                predictedGain(gainOf(before, after, model.device))),
                            .remedy = "accumulate in a local variable, and store it once after the loop"});
    }
    return findings;
}

} // namespace heddle
