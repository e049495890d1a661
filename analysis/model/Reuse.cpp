#include "Reuse.h"

#include <algorithm>

namespace heddle {

namespace {

constexpr double minAccumulatorTrips = 3;
constexpr double assumedTrips = 8;
constexpr double minTileReuse = 8;
constexpr double minLoadsPerThread = 16;

bool isSameElement(const Access& one, const Access& other)
{
    return one.root == other.root && one.loops == other.loops && one.offset == other.offset;
}

} // namespace

size_t indexOf(const KernelModel& model, const AccessAnalysis& access)
{
    return size_t(&access - model.analysis.accesses.data());
}

std::optional<double> accumulatorTrips(const KernelModel& model, const AccessAnalysis& store)
{
    const Access& fact = model.factsOf(store);
    if (store.kind != Access::Kind::Store || store.space != MemorySpace::Global || store.requests <= 0
        || fact.loops.empty() || fact.type->isVolatile || model.issueOf(store).hoistedLoops > 0)
        return std::nullopt;
    const Loop& loop = model.facts.loops[fact.loops.back()];
    const bool isUpdate = std::ranges::any_of(model.facts.accesses, [&](const Access& other) {
        return other.kind == Access::Kind::Load && isSameElement(fact, other);
    });
    // Past a barrier or a fence, other threads may be meant to see each value.
    const bool isWatched = std::ranges::any_of(model.facts.cooperation, [&](const Cooperation& cooperation) {
        return cooperation.kind == Cooperation::Kind::Fence
            || (cooperation.kind == Cooperation::Kind::Barrier && cooperation.loops == fact.loops && store.inBlock
                && store.inBlock->reuse > store.inThread->reuse);
    });
    const double trips = model.samples.tripsOf(loop).value_or(assumedTrips);
    const bool accumulates = isUpdate && !isWatched && isInvariantIn(fact.offset, loop) && trips >= minAccumulatorTrips;
    return accumulates ? std::optional(trips) : std::nullopt;
}

void keepInRegister(Workload& workload, const KernelModel& model, const AccessAnalysis& store)
{
    const Access& fact = model.factsOf(store);
    const double trips = accumulatorTrips(model, store).value_or(1);
    for (const AccessAnalysis& access : model.analysis.accesses) {
        Workload::Demand& demand = workload.demands[indexOf(model, access)];
        if (isSameElement(model.factsOf(access), fact) && model.issueOf(access).hoistedLoops == 0) {
            demand.requests = std::min(demand.requests, access.requests / trips);
            demand.l2Bytes =
                std::min(demand.l2Bytes, demand.requests * access.sectorsPerRequest.value_or(1) * sectorBytes);
        } else if (model.factsOf(access).loops == fact.loops && model.issueOf(access).waitsForStore) {
            demand.stallPerRequest = demandOf(model, access).stallPerRequest / orderedLoadFactor;
        }
    }
}

std::optional<double> tileReuse(const KernelModel& model, const AccessAnalysis& load)
{
    const Access& fact = model.factsOf(load);
    const AccessSamples& samples = model.samplesOf(load);
    if (load.kind != Access::Kind::Load || load.space != MemorySpace::Global || !load.inBlock || !load.sample
        || load.inThread->bytes < minLoadsPerThread * double(load.bytes) || load.requests <= 0)
        return std::nullopt;
    const bool isChanged = std::ranges::any_of(model.facts.accesses, [&](const Access& other) {
        return other.writes() && other.root == fact.root && !other.loops.empty();
    });
    // Lanes that name one element already share one fetch, so a tile must save more than that.
    const double threads = load.inBlock->reuse / load.inThread->reuse;
    const double lanes = samples.lanes / samples.elements;
    const bool isBroadcastWalk = lanes >= minTileReuse;
    return !isChanged && threads >= minTileReuse && (threads >= 2 * lanes || isBroadcastWalk) ? std::optional(threads)
                                                                                              : std::nullopt;
}

void keepInTile(Workload& workload, const KernelModel& model, const AccessAnalysis& load)
{
    Workload::Demand& demand = workload.demands[indexOf(model, load)];
    const Dimension& walk = model.shapeOf(load)->dimensions.back();
    // Lanes that walk along a tile together get 16 bytes from one request of two wavefronts.
    const bool isMerged = load.laneStrideBytes == 0 && std::abs(walk.stride) < sectorBytes && load.bytes < maxLaneBytes;
    const double filling = 2 / tileReuse(model, load).value_or(1);
    demand.requests = load.requests * ((isMerged ? double(load.bytes) / maxLaneBytes : 1) + filling);
    demand.cyclesPerRequest = isMerged ? 2 : std::max(1.0, *load.bytesUsedPerRequest / cacheLineBytes);
    demand.stallPerRequest = sharedLoadStall;
}

} // namespace heddle
