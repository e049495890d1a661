// for (k...) sum += a[row * n + k]: many threads of a block each load the same elements from global memory.
#include "CheckSupport.h"
#include "Checks.h"

#include <algorithm>
#include <fmt/format.h>

namespace heddle {

namespace {

constexpr double minGain = 1.15;

bool belongsInConstantMemory(const KernelModel& model, const AccessAnalysis& load)
{
    return std::ranges::any_of(model.analysis.placements, [&](const Placement& placement) {
        return placement.array == load.array && placement.advised == MemorySpace::Constant;
    });
}

/// The workload without the faults that other checks name, which would hide what a tile gains.
Workload mendedWorkload(const KernelModel& model)
{
    Workload workload = workloadOf(model);
    for (const AccessAnalysis& access : model.analysis.accesses) {
        if (accumulatorTrips(model, access))
            keepInRegister(workload, model, access);
    }
    return workload;
}

} // namespace

std::vector<Finding> findMissedReuse(const KernelModel& model)
{
    std::map<size_t, std::vector<const AccessAnalysis*>> loadsByLoop;
    for (const AccessAnalysis& load : model.analysis.accesses) {
        if (tileReuse(model, load) && !belongsInConstantMemory(model, load))
            loadsByLoop[model.factsOf(load).loops.front()].push_back(&load);
    }
    std::vector<Finding> findings;
    for (const auto& [loop, loads] : loadsByLoop) {
        const Workload before = mendedWorkload(model);
        Workload after = before;
        std::set<std::string> arrays;
        double fewestThreads = *tileReuse(model, *loads.front());
        for (const AccessAnalysis* load : loads) {
            keepInTile(after, model, *load);
            arrays.insert(load->array);
            fewestThreads = std::min(fewestThreads, *tileReuse(model, *load));
        }
        const double gain = gainOf(before, after, model.device);
        if (gain < minGain)
            continue;
        findings.push_back(
            {.severity = Finding::Severity::Note,
             .range = loads.front()->range,
             .message = fmt::format("each element of '{}' is loaded by {:.0f} threads of a block{}",
                                    fmt::join(arrays, "' and '"), fewestThreads, assuming(*loads.front())),
             .cost = fmt::format(
                 "the loop is bound by loads that the block has made before; tiles are predicted to gain {:.1f}x",
                 gain),
             .remedy =
                 "load a tile into shared memory once for the block, or let each thread compute several results"});
    }
    return findings;
}

} // namespace heddle
