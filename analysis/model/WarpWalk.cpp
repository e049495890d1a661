#include "WarpWalk.h"

#include "ThreadPoint.h"
#include "warp/Warp.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace heddle {

Dim3 threadOf(const Dim3& blockShape, int64_t warp, int lane)
{
    const auto thread = uint32_t(warp * lanesPerWarp + lane);
    return {thread % blockShape[0], thread / blockShape[0] % blockShape[1], thread / blockShape[0] / blockShape[1]};
}

WarpWalk::WarpWalk(const KernelAnalysis& analysis)
    : m_analysis(analysis)
    , m_facts(deriveFacts(*analysis.kernel, analysis.kernel->body))
    , m_issues(predictIssues(m_facts))
    , m_samples(sampleWarps(*analysis.kernel, m_facts, m_issues, analysis.launch))
{
}

std::vector<WarpWalk::LoopExtent> WarpWalk::loopsOf(const AccessAnalysis& access) const
{
    const Access& facts = m_facts.accesses[access.fact];
    std::vector<LoopExtent> loops;
    if (!evaluated(facts, {}))
        return loops;
    for (const size_t index : facts.loops) {
        const Loop& loop = m_facts.loops[index];
        // The mean is a sum of weights, and may lie a hair above a whole number.
        const double trips = std::ceil(m_samples.tripsOf(loop).value_or(1) - 1e-6);
        loops.push_back(
            {loop.counter ? loop.counter->name : "", loop.node->range.line(), std::max<int64_t>(int64_t(trips), 1)});
    }
    return loops;
}

std::optional<Request> WarpWalk::requestAt(const AccessAnalysis& access, const WarpPosition& position) const
{
    const std::optional<Request> request = evaluated(m_facts.accesses[access.fact], position);
    return request ? request : interpreted(access.fact, position);
}

WarpPosition WarpWalk::busyPosition(const AccessAnalysis& access) const
{
    const Dim3& grid = m_analysis.launch.grid.value;
    // The first block often lies on a border, which stencils leave out.
    const Dim3 inner{grid[0] > 2, grid[1] > 2, grid[2] > 2};
    WarpPosition best;
    int mostLanes = 0;
    for (const WarpPosition& position : {WarpPosition{}, {{}, m_analysis.launch.warpsPerBlock() - 1}, {inner}}) {
        const int lanes = std::popcount(requestAt(access, position).value_or(Request()).lanes);
        if (lanes > mostLanes)
            std::tie(best, mostLanes) = std::pair(position, lanes);
    }
    return best;
}

std::optional<Request> WarpWalk::evaluated(const Access& access, const WarpPosition& position) const
{
    if (access.root.kind == Root::Kind::Unknown || access.type->bytes == 0)
        return std::nullopt;
    const LaunchSetting& launch = m_analysis.launch;
    ThreadPoint point{.launch = launch, .block = position.block};
    for (size_t depth = 0; depth < access.loops.size(); ++depth) {
        point.iterations[m_facts.loops[access.loops[depth]].iteration] =
            depth < position.iterations.size() ? position.iterations[depth] : 0;
    }
    const Argument* pointer = access.root.kind == Root::Kind::Argument ? launch.find(access.root.name) : nullptr;

    Request request{.bytes = pieceBytesOf(*access.type)};
    for (int lane = 0; lane < lanesPerWarp; ++lane) {
        point.thread = threadOf(launch.block.value, position.warp, lane);
        const std::optional<int64_t> offset = point.valueOf(access.offset);
        if (!offset)
            return std::nullopt;
        request.offsets[lane] = *offset + (pointer ? pointer->value.integer : 0);
        bool runs = point.thread[2] < launch.block.value[2];
        for (const size_t index : access.guards) {
            const Guard& guard = m_facts.guards[index];
            const std::optional<int64_t> value = point.valueOf(guard.condition);
            // The interpreter follows counters that the algebra does not, such as one that is halved.
            if (!value && guard.condition.mentions([](const Atom& atom) { return atom.kind == Atom::Kind::Unknown; }))
                return std::nullopt;
            runs = runs && (!value || (*value != 0) == guard.holds);
        }
        request.lanes |= LaneMask(runs) << lane;
    }
    return request;
}

std::optional<Request> WarpWalk::interpreted(size_t fact, const WarpPosition& position) const
{
    Samples samples{std::vector<AccessSamples>(m_facts.accesses.size())};
    Warp(*m_analysis.kernel, m_facts, m_issues, m_analysis.launch, samples).run(position.block, position.warp, 1);
    const AccessSamples& seen = samples.accesses[fact];
    return seen.hasUnknownAddress ? std::nullopt : std::optional(seen.typical.value_or(Request{.bytes = bankBytes}));
}

} // namespace heddle
