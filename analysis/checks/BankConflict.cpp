// tile[threadIdx.x][k]: the lanes of a warp name different words of one bank of shared memory.
#include "CheckSupport.h"
#include "Checks.h"

#include <fmt/format.h>

namespace heddle {

namespace {

constexpr double minWasteFactor = 1.25;

std::string remedyFor(const KernelModel& model, const AccessAnalysis& access)
{
    const VariablePtr& variable = model.factsOf(access).root.variable;
    const Type* row = variable && variable->type->kind == Type::Kind::Array ? variable->type->element : nullptr;
    if (row && row->kind == Type::Kind::Array && row->element->bytes > 0 && access.laneStrideBytes
        && *access.laneStrideBytes != 0 && *access.laneStrideBytes % row->bytes == 0) {
        const int64_t length = row->bytes / row->element->bytes;
        return fmt::format("pad the rows of '{}' from {} to {} elements, so that a column runs through all banks",
                           access.array, length, length + std::max<int64_t>(bankBytes / row->element->bytes, 1));
    }
    if (row && row->kind == Type::Kind::Record)
        return fmt::format("keep each member of '{}' in a shared array of its own", row->spelling);
    return "let neighbouring threads name neighbouring elements, or pad the array so that the stride is an odd number "
           "of words";
}

} // namespace

std::vector<Finding> findBankConflicts(const KernelModel& model)
{
    const auto wasteOf = [&](const AccessAnalysis& access) {
        if (access.pattern != AccessAnalysis::Pattern::BankConflict || access.requests <= 0)
            return 0.0;
        // Where the compiler merges strided words into one wide request, the conflict may be gone.
        const double issued = model.samplesOf(access).issuedWavefronts / access.requests;
        const double ideal = *access.idealWavefrontsPerRequest / model.issueOf(access).share;
        return issued >= minWasteFactor * ideal ? issued - ideal : 0;
    };
    std::vector<Finding> findings;
    for (const AccessAnalysis* access : worstOfEachArray(model, wasteOf)) {
        const Workload before = workloadOf(model);
        Workload after = before;
        after.demands[indexOf(model, *access)].cyclesPerRequest -= wasteOf(*access);
        findings.push_back({.range = access->range,
                            .message = fmt::format("'{}' has a {}-way bank conflict{}", access->text,
                                                   *access->bankConflictWays, assuming(*access)),
                            .cost = fmt::format("{:.3g} wavefronts a request where {:.3g} would do{}",
                                                *access->wavefrontsPerRequest, *access->idealWavefrontsPerRequest,
                                                predictedGain(gainOf(before, after, model.device))),
                            .remedy = remedyFor(model, *access)});
    }
    return findings;
}

} // namespace heddle
