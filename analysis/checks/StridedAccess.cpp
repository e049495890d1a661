// out[threadIdx.x * n] = ...: the lanes of a warp name elements that lie far apart in global memory.
#include "CheckSupport.h"
#include "Checks.h"

#include <algorithm>
#include <fmt/format.h>

namespace heddle {

namespace {

constexpr double minWasteFactor = 1.5;
constexpr double minWastedSectors = 2;

std::string remedyFor(const KernelModel& model, const AccessAnalysis& access)
{
    const ShapeAdvice& advice = model.analysis.shape;
    const std::optional<IndexShape>& shape = model.shapeOf(access);
    const Type* element = model.factsOf(access).root.element;
    if (element && element->kind == Type::Kind::Record && access.laneStrideBytes == element->bytes) {
        return fmt::format(
            "keep each member of '{}' in an array of its own, or align the struct to 16 bytes and copy it whole",
            element->spelling);
    }
    if (access.laneStrideBytes && std::abs(*access.laneStrideBytes) <= access.bytes)
        return "make blocks at least 32 threads wide in x, so that a warp stays in one row";
    if (shape && std::abs(shape->thread(1).stride) == access.bytes) {
        const bool isTranspose = std::ranges::any_of(model.analysis.accesses, [](const AccessAnalysis& other) {
            return other.space == MemorySpace::Global && other.laneStrideBytes == other.bytes;
        });
        return advice.swapsAxes || !isTranspose
            ? "swap the roles of x and y, so that threadIdx.x runs along the contiguous index"
            : "pass the data through a tile in shared memory, so that both the loads and the stores run along rows";
    }
    if (shape && shape->dimensions.back().kind == Dimension::Kind::Loop
        && std::abs(shape->dimensions.back().stride) == access.bytes)
        return "each thread walks a stretch of its own: store the array transposed, or load it through a tile in "
               "shared memory";
    return "lay out the data, or assign it to threads, so that neighbouring threads name neighbouring elements";
}

} // namespace

std::vector<Finding> findStridedAccesses(const KernelModel& model)
{
    const auto wasteOf = [&](const AccessAnalysis& access) {
        // In a wide block, gaps between adjacent elements come from idle lanes, which is a matter of divergence.
        const bool hasIdleLanes = model.shapeOf(access) && access.laneStrideBytes == access.bytes
            && model.analysis.launch.block.value[0] >= lanesPerWarp;
        if (access.pattern != AccessAnalysis::Pattern::Strided || access.requests <= 0 || hasIdleLanes)
            return 0.0;
        // Members that the compiler merges into one request use each other's bytes.
        const double ideal = *access.idealSectorsPerRequest / model.issueOf(access).share;
        const double sectors = *access.sectorsPerRequest;
        return sectors >= minWasteFactor * ideal && sectors >= ideal + minWastedSectors ? sectors - ideal : 0;
    };
    std::vector<Finding> findings;
    for (const AccessAnalysis* access : worstOfEachArray(model, wasteOf)) {
        const bool hasStride = access->laneStrideBytes && std::abs(*access->laneStrideBytes) > access->bytes;
        const std::string cause = hasStride ? fmt::format("neighbouring threads access '{}' {} bytes apart",
                                                          access->array, std::abs(*access->laneStrideBytes))
                                            : fmt::format("a warp accesses '{}' in scattered pieces", access->array);
        const double usedShare = *access->bytesUsedPerRequest / (*access->sectorsPerRequest * sectorBytes);
        findings.push_back(
            {.range = access->range,
             .message = cause + assuming(*access),
             .cost =
                 fmt::format("{:.3g} sectors a request where {:.3g} would do, so {:.0f}% of the bytes moved are used{}",
                             *access->sectorsPerRequest, *access->idealSectorsPerRequest, usedShare * 100,
                             predictedGain(gainIfPacked(model, *access))),
             .remedy = remedyFor(model, *access)});
    }
    return findings;
}

} // namespace heddle
