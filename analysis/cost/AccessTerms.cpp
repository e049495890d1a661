#include "Costing.h"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace heddle {

namespace {

constexpr double l1Latency = 30;
constexpr double l1Bytes = 128 << 10; // what one block may count on
constexpr double partialSectorCost = 3; // L2 merges a store that fills part of a sector
constexpr double assumedAtomicQueues = 4; // where data chooses the address: a small table, in a few cache lines

/// Unless launch bounds free its hands, the compiler spends only so many registers on loading ahead.
double maxLoadsInFlight(const Draft& draft)
{
    return draft.residentBlocks == 1 ? 32 : 16;
}

/// The bytes of all sectors that the dimensions reach.
double sectorBytesOver(std::vector<Dimension> dimensions, int64_t bytes)
{
    auto run = double(bytes);
    std::erase_if(dimensions, [&](const Dimension& dimension) {
        const bool isDense = std::abs(dimension.stride) < sectorBytes;
        run += isDense ? double(std::abs(dimension.stride)) * double(dimension.count - 1) : 0;
        return isDense;
    });
    return footprintOf(std::move(dimensions), 1).bytes * std::ceil(run / sectorBytes) * sectorBytes;
}

/// Two dimensions of one stride slide over each other, as a window does over its outputs, so they become one.
std::vector<Dimension> joined(std::vector<Dimension> first, const std::vector<Dimension>& second)
{
    for (const Dimension& dimension : second) {
        const auto twin = std::ranges::find(first, std::abs(dimension.stride),
                                            [](const Dimension& other) { return std::abs(other.stride); });
        if (twin == first.end())
            first.push_back(dimension);
        else
            twin->count += dimension.count - 1;
    }
    return first;
}

bool readsData(const Polynomial& offset)
{
    return offset.mentions([](const Atom& atom) { return atom.kind == Atom::Kind::Data; });
}

/// What one access asks for under the layout.
class AccessTerm {
public:
    AccessTerm(const Costing& costing, const AccessAnalysis& access)
        : m_costing(costing)
        , m_layout(costing.layout)
        , m_access(access)
        , m_fact(costing.logical.factsOf(access))
        , m_issue(costing.logical.issueOf(access))
        , m_shape(costing.logical.shapeOf(access))
        , m_items(distinctItems() * distinctBlocks())
    {
    }

    Workload::Demand demand() const
    {
        Workload::Demand demand = demandOf(m_costing.logical, m_access);
        demand.requests = m_costing.perItem(m_access.requests) * m_items / iterationsSpared();
        if (m_access.space != MemorySpace::Global && m_access.space != MemorySpace::Unknown) {
            demand.stallPerRequest /= m_items;
            return demand;
        }
        demand.requests /= vectorWidth();
        const auto [sectors, lines, usedBytes] = requestSize();
        const double askedBytes = demand.requests * sectors * sectorBytes;
        demand = {demand.requests, std::max(lines, usedBytes / cacheLineBytes), 0, askedBytes};
        if (m_access.kind == Access::Kind::Load) {
            demand.l2Bytes = std::min(askedBytes, missedBytes().value_or(askedBytes));
            demand.stallPerRequest = stallPerRequest(askedBytes > 0 ? demand.l2Bytes / askedBytes : 0);
        } else if (m_access.kind == Access::Kind::Atomic) {
            const double places =
                m_access.inGrid ? m_access.inGrid->bytes / double(m_access.bytes) : assumedAtomicQueues;
            demand.serialUpdates = m_costing.logical.samplesOf(m_access).lanes / places;
        } else if (2 * usedBytes <= sectors * sectorBytes) {
            demand.l2Bytes *= partialSectorCost;
        }
        return demand;
    }

    /// What a thread spends on the values of this load.
    double registers() const
    {
        const double words = std::ceil(double(m_access.bytes) / bankBytes);
        if (isKeptInRegisters())
            return words * m_items * footprintOf(unrolledLoops(), 1).bytes;
        // A value's register is free again soon after it arrives.
        return words * inFlight() / 2;
    }

    bool isKeptInRegisters() const { return iterationsSpared() > 1; }

private:
    /// The loads of this access that a thread has under way together.
    double inFlight() const
    {
        if (m_issue.waitsForStore)
            return 1;
        return std::min(m_items * iterationsInFlight(), maxLoadsInFlight(m_costing.draft));
    }

    struct RequestSize {
        double sectors = 0;
        double lines = 0;
        double usedBytes = 0;
    };

    double iterationsInFlight() const
    {
        double iterations = 1;
        for (const size_t loop : m_fact.loops | std::views::reverse) {
            iterations *= m_costing.loops[loop].unrolled;
            if (!m_costing.loops[loop].isUnrolledWhole)
                break;
        }
        return iterations;
    }

    /// The innermost loops, as far out as they are unrolled whole.
    std::vector<Dimension> unrolledLoops() const
    {
        std::vector<Dimension> loops = m_shape->overThread();
        const auto isWhole = [&](const Dimension& loop) { return m_costing.loops[loop.which].isUnrolledWhole; };
        loops.erase(loops.begin(), std::find_if_not(loops.rbegin(), loops.rend(), isWhole).base());
        return loops;
    }

    bool variesOn(size_t hardwareAxis) const
    {
        return m_fact.offset.mentions([&](const Atom& atom) {
            const bool isPosition = atom.kind == Atom::Kind::ThreadIdx
                || (atom.kind == Atom::Kind::BlockIdx && m_costing.draft.mapping.has_value());
            return atom.kind == Atom::Kind::Unknown
                || (isPosition && size_t(atom.value) == m_layout.axes[hardwareAxis]);
        });
    }

    /// The requests that a thread's items make in place of one. The compiler merges loads of one address, also from
    /// different iterations of a loop that it has unrolled whole.
    double distinctItems() const
    {
        if (m_access.kind != Access::Kind::Load || m_issue.waitsForStore || m_access.space == MemorySpace::Local)
            return double(volumeOf(m_layout.items));
        if (!m_shape) {
            double items = 1;
            for (size_t axis = 0; axis < 3; ++axis)
                items *= variesOn(axis) ? m_layout.items[axis] : 1;
            return items;
        }
        const std::vector<Dimension> unrolled = unrolledLoops();
        return footprintOf(joined(m_layout.overItems(*m_shape), unrolled), 1).bytes
            / footprintOf(joined({}, unrolled), 1).bytes;
    }

    /// Merged blocks make one access for all, unless it differs between them.
    double distinctBlocks() const
    {
        const std::optional<BlockMerge>& merge = m_costing.draft.blockMerge;
        if (!merge)
            return 1;
        const bool differs = m_access.space == MemorySpace::Shared
            ? merge->copied.contains(m_fact.root.variable.get())
            : m_access.kind != Access::Kind::Load || !m_shape || m_shape->block(m_layout.mergedAxis).stride != 0;
        return differs ? merge->count : 1;
    }

    /// The items whose accesses make one vector.
    double vectorWidth() const
    {
        const bool isDense = m_shape && m_shape->thread(m_layout.axes[0]).stride == m_access.bytes;
        return isDense && m_access.kind != Access::Kind::Atomic
            ? std::clamp<double>(double(maxLaneBytes) / double(m_access.bytes), 1, m_layout.runs[0])
            : 1;
    }

    /// Once the loops that move a load are unrolled whole, its values stay in registers through the loop around them.
    double iterationsSpared() const
    {
        if (!m_shape || m_access.kind != Access::Kind::Load || m_issue.waitsForStore || m_issue.hoistedLoops > 0
            || m_costing.logical.facts.isWritten(m_fact.root))
            return 1;
        double spared = 1;
        const std::vector<Dimension> loops = m_shape->overThread();
        for (auto loop = loops.rbegin(); loop != loops.rend(); ++loop) {
            if (loop->stride != 0 && !m_costing.loops[loop->which].isUnrolledWhole)
                break;
            spared *= loop->stride == 0 && loop != loops.rbegin() ? double(loop->count) : 1;
        }
        return spared;
    }

    RequestSize requestSize() const
    {
        if (m_shape && m_costing.draft.mapping) {
            const Request request = m_layout.requestOf(*m_shape);
            const GlobalCost cost = globalCostOf(request);
            return {double(cost.sectors), double(cost.lines), cost.elements * request.bytes * vectorWidth()};
        }
        const double lanes = std::min<double>(m_layout.threadsPerBlock(), lanesPerWarp);
        const AccessSamples& samples = m_costing.logical.samplesOf(m_access);
        if (!m_access.sectorsPerRequest)
            return {std::min(unknownSectors, lanes), std::min(unknownSectors, lanes), lanes * double(m_access.bytes)};
        if (m_shape || !m_costing.draft.mapping)
            return {*m_access.sectorsPerRequest * vectorWidth(), samples.lines / samples.executions * vectorWidth(),
                    *m_access.bytesUsedPerRequest * vectorWidth()};
        // Of an address that is not linear, only the samples along x tell anything.
        const bool keepsRows = m_layout.axes[0] == 0;
        const double rows = keepsRows ? std::ceil(lanes / m_layout.block[0]) : std::min(unknownSectors, lanes);
        return {std::clamp(*m_access.sectorsPerRequest, std::min(rows, lanes), lanes),
                std::clamp(samples.lines / samples.executions, std::min(rows, lanes), lanes),
                *m_access.bytesUsedPerRequest};
    }

    /// What all blocks fetch from L2.
    std::optional<double> missedBytes() const
    {
        if (!m_shape)
            return std::nullopt;
        const std::vector<Dimension> dimensions = joined(m_layout.overBlock(*m_shape), m_shape->overThread());
        double bytes = sectorBytesOver(dimensions, m_access.bytes);
        // What does not fit L1 is fetched again in each pass.
        for (const Dimension& loop : bytes > l1Bytes ? m_shape->overThread() : std::vector<Dimension>())
            bytes *= loop.stride == 0 ? double(loop.count) : 1;
        return bytes * unsharedPart(dimensions) * m_layout.blocks();
    }

    /// Loads that differ only by a small distance, as in a stencil, fetch mostly the same sectors.
    double unsharedPart(const std::vector<Dimension>& dimensions) const
    {
        double part = 1;
        for (const AccessAnalysis& earlier : m_costing.accesses()) {
            if (&earlier == &m_access)
                break;
            const std::optional<IndexShape>& shape = m_costing.logical.shapeOf(earlier);
            if (!shape || earlier.kind != Access::Kind::Load || earlier.requests == 0 || earlier.array != m_access.array
                || !std::ranges::equal(shape->dimensions, m_shape->dimensions, {}, &Dimension::stride,
                                       &Dimension::stride))
                continue;
            const auto distance = double(std::abs(shape->base - m_shape->base));
            for (const Dimension& dimension : dimensions) {
                const auto stride = double(std::abs(dimension.stride));
                if (stride > 0 && (stride <= distance || distance < sectorBytes))
                    part = std::min(part, distance / (stride * double(dimension.count)));
            }
        }
        return part;
    }

    double stallPerRequest(double missShare) const
    {
        if (m_issue.waitsForStore)
            return m_costing.missLatency;
        // Every warp is charged one wait for its first loads.
        if (m_fact.loops.empty() && !readsData(m_fact.offset))
            return 0;
        // Of what many blocks read, L2 has most.
        const std::optional<double> missed = missedBytes();
        const double firstShare =
            missed && m_access.inGrid ? std::min(m_access.inGrid->bytes / std::max(*missed, 1.0), 1.0) : 1;
        const double latency = std::lerp(l2Latency, m_costing.missLatency, std::sqrt(firstShare));
        // One miss holds up all the iterations that wait together.
        const double iterations = std::max(inFlight() / m_items, 1.0);
        return std::lerp(l1Latency, latency, std::min(missShare * iterations, 1.0)) / inFlight() * vectorWidth();
    }

    const Costing& m_costing;
    const Layout& m_layout;
    const AccessAnalysis& m_access;
    const Access& m_fact;
    const Issue& m_issue;
    const std::optional<IndexShape>& m_shape;
    double m_items;
};

/// The loads of one loop wait together, unless one gives another its address.
void overlapStalls(Costing& costing)
{
    std::map<std::pair<std::vector<size_t>, bool>, Workload::Demand*> longest;
    for (size_t index = 0; index < costing.accesses().size(); ++index) {
        if (costing.accesses()[index].space != MemorySpace::Global)
            continue;
        const Access& fact = costing.logical.factsOf(costing.accesses()[index]);
        Workload::Demand* demand = &costing.workload.demands[index];
        const auto [group, isNew] = longest.try_emplace({fact.loops, readsData(fact.offset)}, demand);
        if (isNew)
            continue;
        if (demand->requests * demand->stallPerRequest > group->second->requests * group->second->stallPerRequest)
            std::swap(demand, group->second);
        demand->stallPerRequest = 0;
    }
}

} // namespace

void addAccesses(Costing& costing)
{
    Workload& workload = costing.workload;
    workload.dramBytes = workloadOf(costing.logical).dramBytes;
    if (workload.dramBytes < double(costing.logical.device.l2Bytes)) {
        workload.dramBytes = 0;
        costing.missLatency = l2Latency;
    }
    double kept = 0;
    double passing = 0;
    for (const AccessAnalysis& access : costing.accesses()) {
        const AccessTerm term(costing, access);
        workload.demands.push_back(term.demand());
        if (access.kind == Access::Kind::Load && access.space == MemorySpace::Global && access.requests > 0)
            (term.isKeptInRegisters() ? kept : passing) += term.registers();
    }
    workload.resources.registers += int(kept + std::min(passing, maxLoadsInFlight(costing.draft) / 2));
    overlapStalls(costing);
}

} // namespace heddle
