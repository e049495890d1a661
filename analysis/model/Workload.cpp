#include "Workload.h"

#include <algorithm>
#include <cmath>

namespace heddle {

namespace {

// Round figures for recent GPUs, in cycles of a multiprocessor.
constexpr double launchCycles = 4000;
constexpr double cyclesPerBlock = 1; // for the whole device to hand out a block
constexpr double cyclesPerOperation = 2; // for a warp that runs alone
constexpr double cachedLoadStall = 12;
constexpr double schedulers = 4;
constexpr double l2BytesPerCycle = 32;
constexpr double cyclesPerSerialUpdate = 2;

} // namespace

double cyclesOf(const Workload& workload, const Device& device)
{
    double requests = 0;
    double pipelineCycles = 0;
    double stalls = 0;
    double l2Bytes = 0;
    double serialUpdates = 0;
    for (const Workload::Demand& demand : workload.demands) {
        requests += demand.requests;
        pipelineCycles += demand.requests * demand.cyclesPerRequest;
        stalls += demand.requests * demand.stallPerRequest;
        l2Bytes += demand.l2Bytes;
        serialUpdates += demand.serialUpdates;
    }
    const double warps = workload.blocks * std::ceil(double(workload.resources.threads) / lanesPerWarp);
    // The multiprocessor with the most blocks ends last.
    const double busy = workload.blocks / std::ceil(workload.blocks / device.multiprocessors);
    const double residentWarps = std::min(warps, busy * std::max(residencyOf(device, workload.resources).warps, 1));
    const double slots = workload.operations + requests + workload.doubleOperations * (device.floatsPerDouble - 1);
    const double limits[] = {
        pipelineCycles / busy,
        l2Bytes / (l2BytesPerCycle * busy),
        device.memoryBytesPerSecond > 0 ? workload.dramBytes / device.memoryBytesPerSecond * device.clockHz : 0,
        slots / (schedulers * busy),
        (warps * dramLatency + stalls + slots * cyclesPerOperation) / residentWarps,
        workload.blocks * cyclesPerBlock,
        serialUpdates * cyclesPerSerialUpdate,
    };
    // The tightest limit rules, and those near it add a little.
    double sum = 0;
    for (const double limit : limits)
        sum += limit * limit * limit;
    return launchCycles + std::cbrt(sum);
}

Workload::Demand demandOf(const KernelModel& model, const AccessAnalysis& access)
{
    const AccessSamples& samples = model.samplesOf(access);
    const bool isKnown = access.sample.has_value();
    const double stall = access.kind == Access::Kind::Load ? sharedLoadStall : 0;
    switch (access.space) {
    case MemorySpace::Shared:
        return {access.requests, isKnown && access.requests > 0 ? samples.issuedWavefronts / access.requests : 2,
                stall};
    case MemorySpace::Constant: {
        // A broadcast is an operand of the instruction that uses it. Other requests replay for each address.
        const double addresses = isKnown ? samples.elements / samples.executions : unknownSectors;
        return {access.requests, addresses - 1, stall * (addresses - 1)};
    }
    case MemorySpace::Local:
        return {access.requests, 1, access.kind == Access::Kind::Load ? overlappedLoadStall : 0};
    default:
        return globalDemand(model, access, access.requests, access.sectorsPerRequest.value_or(unknownSectors),
                            isKnown ? samples.lines / samples.executions : unknownSectors);
    }
}

Workload::Demand globalDemand(const KernelModel& model, const AccessAnalysis& access, double requests, double sectors,
                              double lines)
{
    Workload::Demand demand{requests, std::max(lines, 1.0), 0, requests * sectors * sectorBytes};
    if (access.kind == Access::Kind::Load) {

        // Stores go through to L2. What a block loads again, L1 serves.
        if (access.inBlock)
            demand.l2Bytes =
                std::min(demand.l2Bytes, access.inBlock->bytes * double(volumeOf(model.analysis.launch.grid.value)));
        const bool mostlyHits = 2 * demand.l2Bytes < requests * sectors * sectorBytes;
        demand.stallPerRequest = mostlyHits ? cachedLoadStall : overlappedLoadStall;
        if (model.issueOf(access).waitsForStore)
            demand.stallPerRequest *= orderedLoadFactor;
    } else if (access.kind == Access::Kind::Atomic && access.inGrid) {
        demand.serialUpdates = model.samplesOf(access).lanes / (access.inGrid->bytes / double(access.bytes));
    }
    return demand;
}

Workload workloadOf(const KernelModel& model)
{
    const KernelAnalysis& analysis = model.analysis;
    Workload workload{.operations = model.samples.operations,
                      .doubleOperations = model.samples.doubleOperations,
                      .blocks = double(volumeOf(analysis.launch.grid.value)),
                      .resources = analysis.occupancy.resources};
    // Each array is read from DRAM at most once and written at most once, if L2 does its job.
    std::map<std::pair<std::string, bool>, double> dramBytes;
    for (const AccessAnalysis& access : analysis.accesses) {
        workload.demands.push_back(demandOf(model, access));
        workload.operations -= access.executions;
        if (access.space != MemorySpace::Global)
            continue;
        double& bytes = dramBytes[{access.array, access.kind == Access::Kind::Load}];
        const double touched =
            access.inGrid ? access.inGrid->bytes : model.samplesOf(access).lanes * double(access.bytes);
        bytes = std::max(bytes, access.kind == Access::Kind::Atomic && !access.inGrid ? 0 : touched);
    }
    for (const auto& [array, bytes] : dramBytes)
        workload.dramBytes += bytes;
    // Multiplications fuse with additions, and most index arithmetic leaves its loop.
    workload.operations = std::max(workload.operations, 0.0) / 3;
    workload.doubleOperations /= 2;
    return workload;
}

double gainOf(const Workload& before, const Workload& after, const Device& device)
{
    return std::max(cyclesOf(before, device) / cyclesOf(after, device), 1.0);
}

} // namespace heddle
