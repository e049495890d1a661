#include "Reuse.h"

#include <algorithm>
#include <fmt/format.h>

namespace heddle {

namespace {

// Constant memory holds 64 KiB, but only this much of it stays in a multiprocessor's cache.
constexpr double maxConstantBytes = 8192;
constexpr double minConstantLoads = 4;
constexpr double worthwhileGain = 1.1;

class ArrayAdviser {
public:
    ArrayAdviser(const KernelModel& model, const Workload& workload, std::vector<const AccessAnalysis*> accesses)
        : m_model(model)
        , m_workload(workload)
        , m_accesses(std::move(accesses))
        , m_root(model.factsOf(*m_accesses.front()).root)
        , m_present(m_accesses.front()->space)
    {
    }

    Placement advise() const
    {
        if (m_present == MemorySpace::Shared)
            return stay("the threads of a block exchange it");
        if (m_present == MemorySpace::Local) {
            return moveTo(MemorySpace::Register, "an index that is known only at run time keeps it in local memory",
                          [](Workload::Demand& demand, const AccessAnalysis&) { demand = {}; });
        }
        if (m_present == MemorySpace::Constant)
            return adviseOnConstant();
        for (const auto option : {&ArrayAdviser::asAccumulator, &ArrayAdviser::asConstant, &ArrayAdviser::asTile,
                                  &ArrayAdviser::asReadOnly}) {
            if (std::optional<Placement> placement = (this->*option)())
                return *placement;
        }
        if (isWritten())
            return stay("it is written");
        return stay("no other memory would serve its loads better");
    }

private:
    bool isWritten() const
    {
        return std::ranges::any_of(m_accesses,
                                   [](const AccessAnalysis* access) { return access->kind != Access::Kind::Load; });
    }

    Placement stay(std::string reason) const
    {
        return {m_accesses.front()->array, m_present, m_present, std::move(reason)};
    }

    Placement moved(MemorySpace space, std::string reason, const Workload& changed) const
    {
        return {m_accesses.front()->array, m_present, space, std::move(reason),
                gainOf(m_workload, changed, m_model.device)};
    }

    Placement moveTo(MemorySpace space, std::string reason,
                     const std::function<void(Workload::Demand&, const AccessAnalysis&)>& change) const
    {
        Workload changed = m_workload;
        for (const AccessAnalysis* access : m_accesses)
            change(changed.demands[indexOf(m_model, *access)], *access);
        return moved(space, std::move(reason), changed);
    }

    Placement adviseOnConstant() const
    {
        const bool isSerialized = std::ranges::any_of(m_accesses, [](const AccessAnalysis* access) {
            return access->pattern == AccessAnalysis::Pattern::Serialized;
        });
        if (!isSerialized)
            return stay("no warp is known to read more than one element of it at a time");
        return moveTo(MemorySpace::ReadOnlyCache, "constant memory serves the different addresses of a warp one by one",
                      [&](Workload::Demand& demand, const AccessAnalysis& access) {
                          const AccessSamples& samples = m_model.samplesOf(access);
                          if (access.sample)
                              demand = {access.requests, samples.lines / samples.executions, overlappedLoadStall};
                      });
    }

    std::optional<Placement> asAccumulator() const
    {
        for (const AccessAnalysis* access : m_accesses) {
            if (const std::optional<double> trips = accumulatorTrips(m_model, *access)) {
                Workload changed = m_workload;
                keepInRegister(changed, m_model, *access);
                return moved(
                    MemorySpace::Register,
                    fmt::format("each thread updates one element in every iteration, on line {}", access->range.line()),
                    changed);
            }
        }
        return std::nullopt;
    }

    std::optional<Placement> asConstant() const
    {
        double bytes = 0;
        double requests = 0;
        for (const AccessAnalysis* access : m_accesses) {
            if (access->kind != Access::Kind::Load || access->uniformity != AccessAnalysis::Uniformity::Grid
                || !access->inGrid)
                return std::nullopt;
            bytes += access->inGrid->bytes;
            requests += access->requests;
        }
        if (bytes > maxConstantBytes || requests < minConstantLoads * m_model.analysis.launch.warps())
            return std::nullopt;
        return moveTo(MemorySpace::Constant,
                      fmt::format("all threads read the same {:.0f} bytes in step, and none writes them", bytes),
                      [](Workload::Demand& demand, const AccessAnalysis&) { demand = {}; });
    }

    std::optional<Placement> asTile() const
    {
        Workload changed = m_workload;
        double mostThreads = 0;
        for (const AccessAnalysis* access : m_accesses) {
            if (const std::optional<double> threads = tileReuse(m_model, *access)) {
                keepInTile(changed, m_model, *access);
                mostThreads = std::max(mostThreads, *threads);
            }
        }
        Placement placement = moved(MemorySpace::Shared,
                                    fmt::format("{:.0f} threads of a block load each element", mostThreads), changed);
        return placement.gain >= worthwhileGain ? std::optional(std::move(placement)) : std::nullopt;
    }

    std::optional<Placement> asReadOnly() const
    {
        if (isWritten())
            return std::nullopt;
        const bool isPromised = (m_root.variable && m_root.variable->type->isRestrict)
            || std::ranges::all_of(m_accesses, [&](const AccessAnalysis* access) {
                                    return m_model.factsOf(*access).node->is(Node::Kind::Call, "__ldg");
                                });
        if (isPromised) {
            return Placement{m_accesses.front()->array, MemorySpace::ReadOnlyCache, MemorySpace::ReadOnlyCache,
                             "the compiler knows that it does not change"};
        }
        if (std::ranges::none_of(m_accesses,
                                 [&](const AccessAnalysis* access) { return m_model.issueOf(*access).waitsForStore; }))
            return std::nullopt;
        return moveTo(MemorySpace::ReadOnlyCache,
                      "it is only read, but without const __restrict__ its loads wait for the stores in their loop",
                      [&](Workload::Demand& demand, const AccessAnalysis& access) {
                          if (m_model.issueOf(access).waitsForStore)
                              demand.stallPerRequest /= orderedLoadFactor;
                      });
    }

    const KernelModel& m_model;
    const Workload& m_workload;
    std::vector<const AccessAnalysis*> m_accesses;
    const Root& m_root;
    MemorySpace m_present;
};

} // namespace

std::vector<Placement> advisePlacements(const KernelModel& model)
{
    std::vector<std::vector<const AccessAnalysis*>> arrays;
    for (const AccessAnalysis& access : model.analysis.accesses) {
        if (access.space == MemorySpace::Unknown)
            continue;
        const auto found = std::ranges::find_if(arrays, [&](const auto& array) {
            return array.front()->array == access.array && array.front()->space == access.space;
        });
        (found == arrays.end() ? arrays.emplace_back() : *found).push_back(&access);
    }
    const Workload workload = workloadOf(model);
    std::vector<Placement> placements;
    placements.reserve(arrays.size());
    for (std::vector<const AccessAnalysis*>& accesses : arrays)
        placements.push_back(ArrayAdviser(model, workload, std::move(accesses)).advise());
    return placements;
}

} // namespace heddle
