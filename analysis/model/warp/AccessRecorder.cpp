#include "AccessRecorder.h"

#include "WarpMemory.h"

#include <algorithm>
#include <bit>

namespace heddle {

namespace {

using Collision = AccessSamples::Collision;

constexpr int64_t maxSampledPieces = 8;

} // namespace

AccessRecorder::AccessRecorder(const KernelFacts& facts, const std::vector<Issue>& issues,
                               std::vector<AccessSamples>& samples)
    : m_facts(facts)
    , m_issues(issues)
    , m_samples(samples)
{
    for (size_t index = 0; index < facts.accesses.size(); ++index)
        m_accessesOf[facts.accesses[index].node.get()].push_back(index);
}

void AccessRecorder::beginWarp(const Dim3& block, int64_t warp)
{
    m_block = block;
    m_warp = warp;
    m_isCompared.assign(m_samples.size(), false);
}

void AccessRecorder::record(const Event& event, const std::vector<const Node*>& calls)
{
    const auto candidates = m_accessesOf.find(event.node);
    if (candidates == m_accessesOf.end())
        return;
    const auto found = std::ranges::find_if(candidates->second, [&](size_t index) {
        return m_facts.accesses[index].kind == event.kind && m_facts.accesses[index].calls == calls;
    });
    if (found == candidates->second.end() || m_facts.accesses[*found].type->bytes == 0)
        return;
    const Type& type = *m_facts.accesses[*found].type;
    AccessSamples& samples = m_samples[*found];
    if (event.root && samples.root.kind == Root::Kind::Unknown)
        samples.root = *event.root;
    const bool isKnown = event.root && (event.lanes & ~event.address->known) == 0;
    samples.isReached = true;
    samples.hasUnknownAddress = samples.hasUnknownAddress || !isKnown;
    samples.isDoubtful = samples.isDoubtful || (event.lanes & event.doubtful) != 0;

    Request request{event.lanes, pieceBytesOf(type)};
    for (int lane = 0; isKnown && lane < lanesPerWarp; ++lane)
        request.offsets[lane] = WarpMemory::offsetOf(event.address->at(lane));
    if (isKnown && event.kind == Access::Kind::Store && event.root->kind != Root::Kind::Private)
        lookForCollision(*found, event, request);

    const int64_t pieces = type.bytes / request.bytes;
    const int64_t sampledPieces = std::min(pieces, maxSampledPieces);
    for (int64_t piece = 0; piece < sampledPieces && event.weight > 0; ++piece) {
        addRequest(*found, event, request, double(pieces) / double(sampledPieces));
        for (int64_t& offset : request.offsets)
            offset += request.bytes;
    }
}

void AccessRecorder::addRequest(size_t index, const Event& event, const Request& request, double share)
{
    AccessSamples& samples = m_samples[index];
    const Issue& issue = m_issues[index];
    const double weight = event.weight * share;
    const double issued = event.freshLoops >= issue.hoistedLoops ? weight * issue.share : 0;
    const int lanes = std::popcount(request.lanes);
    samples.executions += weight;
    samples.lanes += weight * lanes;
    samples.requests += issued;
    if (samples.hasUnknownAddress)
        return;

    const GlobalCost cost = globalCostOf(request);
    samples.isAlwaysBroadcast = samples.isAlwaysBroadcast && cost.elements == 1;
    samples.elements += weight * cost.elements;
    const bool isMerged = issue.bytes > request.bytes && issued > 0;
    Request merged = request;
    if (isMerged) {
        merged.bytes = issue.bytes;
        for (int64_t& offset : merged.offsets)
            offset &= -int64_t{issue.bytes};
    }

    int ways = 0;
    if (event.root->kind == Root::Kind::Shared) {
        const bool isLoad = event.kind == Access::Kind::Load;
        const SharedCost shared = sharedCostOf(request, isLoad);
        ways = shared.ways;
        samples.wavefronts += weight * shared.wavefronts;
        samples.idealWavefronts += weight * shared.idealWavefronts;
        samples.issuedWavefronts += issued * (isMerged ? sharedCostOf(merged, isLoad) : shared).wavefronts;
    } else {
        const int idealSectors = (cost.elements * request.bytes - 1) / sectorBytes + 1;
        samples.sectors += weight * cost.sectors;
        samples.packedSectors += weight * cost.packedSectors;
        samples.idealSectors += weight * idealSectors;
        samples.lines += weight * cost.lines;
        samples.issuedSectors += issued * cost.sectors;
    }
    // The one to draw is the worst, and of those the fullest. The first warp, which is often special, gives way.
    const bool isFirstWarp = m_warp == 0 && m_block == Dim3{};
    const auto best = std::pair(samples.ways, samples.typical ? std::popcount(samples.typical->lanes) : 0);
    if (std::pair(ways, lanes) > best || (std::pair(ways, lanes) == best && !isFirstWarp && event.freshLoops > 0))
        samples.typical = request;
    samples.ways = std::max(samples.ways, ways);
}

void AccessRecorder::lookForCollision(size_t index, const Event& event, const Request& request)
{
    std::optional<Collision>& collision = m_samples[index].collision;
    const LaneMask certain = event.lanes & ~event.doubtful;
    if (m_isCompared[index] || certain == 0 || (collision && collision->mayValuesDiffer))
        return;
    m_isCompared[index] = true;
    const FirstStore present{m_block, m_warp, {certain, request.bytes, request.offsets}, *event.stored};

    const auto compareWith = [&](const FirstStore& other, Collision::Between between) {
        for (LaneMask mine = certain; mine != 0; mine &= mine - 1) {
            const int lane = std::countr_zero(mine);
            const auto& offsets = other.request.offsets;
            const auto* last = between == Collision::Between::Lanes ? offsets.begin() + lane : offsets.end();
            const int partner = int(std::find(offsets.begin(), last, request.offsets[lane]) - offsets.begin());
            if (offsets.begin() + partner == last || !hasLane(other.request.lanes, partner))
                continue;
            const bool areKnown = hasLane(present.stored.known, lane) && hasLane(other.stored.known, partner);
            const bool areSame = areKnown ? present.stored.at(lane) == other.stored.at(partner)
                                          : present.stored.isUniform && between != Collision::Between::Blocks;
            if (!collision || (!areSame && !collision->mayValuesDiffer))
                collision = Collision{between, request.offsets[lane], !areSame};
        }
    };
    compareWith(present, Collision::Between::Lanes);
    const FirstStore& first = m_firstStores.try_emplace(index, present).first->second;
    if (first.block != m_block && event.root->kind != Root::Kind::Shared)
        compareWith(first, Collision::Between::Blocks);
    else if (first.block == m_block && first.warp != m_warp && !m_facts.find(Cooperation::Kind::Barrier))
        compareWith(first, Collision::Between::Warps);
}

} // namespace heddle
