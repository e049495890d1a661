// out[i] = in[i + 1]: a warp's elements are adjacent, but do not begin at the start of a sector.
#include "CheckSupport.h"
#include "Checks.h"

#include <algorithm>
#include <fmt/format.h>

namespace heddle {

namespace {

/// In a stencil, the extra sector is one that a neighbouring access needs anyway, and no offset can align them all.
bool hasShiftedTwin(const KernelModel& model, const AccessAnalysis& access)
{
    const std::optional<IndexShape>& shape = model.shapeOf(access);
    if (shape && std::ranges::any_of(shape->overThread(), [](const Dimension& loop) {
            return loop.count > 1 && loop.stride != 0 && std::abs(loop.stride) < sectorBytes;
        }))
        return true;
    return std::ranges::any_of(model.analysis.accesses, [&](const AccessAnalysis& other) {
        if (&other == &access || other.array != access.array || other.kind != access.kind)
            return false;
        const std::optional<IndexShape>& otherShape = model.shapeOf(other);
        return !shape || !otherShape
            || (otherShape->base != shape->base && std::abs(otherShape->base - shape->base) <= 2 * cacheLineBytes);
    });
}

bool hasUnevenRows(const IndexShape& shape)
{
    return std::ranges::any_of(shape.dimensions.begin() + 1, shape.dimensions.end(), [](const Dimension& dimension) {
        return dimension.count > 1 && dimension.stride % sectorBytes != 0;
    });
}

} // namespace

std::vector<Finding> findMisalignedAccesses(const KernelModel& model)
{
    const auto wasteOf = [&](const AccessAnalysis& access) {
        const bool isWasteful = access.pattern == AccessAnalysis::Pattern::Misaligned && !hasShiftedTwin(model, access);
        return isWasteful ? *access.sectorsPerRequest - *access.idealSectorsPerRequest : 0;
    };
    std::vector<Finding> findings;
    for (const AccessAnalysis* access : worstOfEachArray(model, wasteOf)) {
        const std::optional<IndexShape>& shape = model.shapeOf(*access);
        // A guessed size says nothing about alignment.
        if (std::ranges::any_of(model.analysis.launch.arguments, [&](const Argument& argument) {
                return argument.basis == Basis::Guess && argument.isSize()
                    && model.factsOf(*access).offset.mentions(
                        [&](const Atom& atom) { return atom.name == argument.name; });
            }))
            continue;
        findings.push_back(
            {.severity = Finding::Severity::Note,
             .range = access->range,
             .message = fmt::format("warps access '{}' from the middle of a {}-byte sector{}", access->array,
                                    sectorBytes, assuming(*access)),
             .cost = fmt::format("{:.3g} sectors a request where {:.3g} would do; the cache hides much of that",
                                 *access->sectorsPerRequest, *access->idealSectorsPerRequest),
             .remedy = shape && hasUnevenRows(*shape)
                 ? "pad each row to a multiple of 32 bytes, as cudaMallocPitch does"
                 : "shift the data or the threads, so that each warp's first element lies at a multiple of 32 bytes"});
    }
    return findings;
}

} // namespace heddle
