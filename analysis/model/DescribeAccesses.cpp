#include "KernelModel.h"
#include "analysis/ir/Printer.h"

#include <algorithm>
#include <cctype>
#include <fmt/format.h>

namespace heddle {

namespace {

using Pattern = AccessAnalysis::Pattern;
using Uniformity = AccessAnalysis::Uniformity;

// Means over a launch are blurred by its edges, so a pattern needs more than a trace of waste.
constexpr double wasteTolerance = 1.1;
constexpr double minBroadcastLanes = 8;
constexpr int64_t maxUnrolledTrips = 256;

MemorySpace spaceOf(const Root& root)
{
    switch (root.kind) {
    case Root::Kind::Argument:
    case Root::Kind::Global:
        return MemorySpace::Global;
    case Root::Kind::Shared:
        return MemorySpace::Shared;
    case Root::Kind::Constant:
        return MemorySpace::Constant;
    case Root::Kind::Private:
        return MemorySpace::Local;
    default:
        return MemorySpace::Unknown;
    }
}

/// Registers cannot be indexed, so an array stays in them only if unrolling makes every index a constant.
bool isIndexedAtRunTime(const Access& access, const KernelFacts& facts)
{
    return access.offset.mentions([&](const Atom& atom) {
        if (atom.kind != Atom::Kind::Iteration)
            return atom.kind != Atom::Kind::Constant && atom.kind != Atom::Kind::Operation
                && atom.kind != Atom::Kind::Unknown;
        const Loop& loop = *std::ranges::find(facts.loops, atom.name, &Loop::iteration);
        // The bounds of an inner loop may follow an outer one that is unrolled first.
        const bool followsOuterLoop = !(loop.bound - loop.start).mentions([](const Atom& part) {
            return part.kind != Atom::Kind::Constant && part.kind != Atom::Kind::Iteration
                && part.kind != Atom::Kind::Operation;
        });
        return compileTimeTrips(loop).value_or(followsOuterLoop ? 0 : INT64_MAX) > maxUnrolledTrips;
    });
}

bool isInUnseenCode(const Access& access, const KernelFacts& facts)
{
    const Node* outermost = access.calls.empty() ? access.node.get() : access.calls.front();
    return std::ranges::any_of(facts.cooperation, [&](const Cooperation& unseen) {
        return unseen.node->is(Node::Kind::Opaque) && findNode(unseen.node, [&](const NodePtr& node) {
                   return node.get() == outermost || node == access.node;
               });
    });
}

std::optional<int64_t> laneStrideIn(const Request& request, const Dim3& block)
{
    // Lanes at the end of a row of the block have no neighbour in it, but most others must agree.
    std::map<int64_t, int> votes;
    int pairs = 0;
    for (int lane = 1; lane < lanesPerWarp; ++lane) {
        if (hasLane(request.lanes, lane - 1) && hasLane(request.lanes, lane)
            && (block[0] == 1 || lane % block[0] != 0)) {
            ++votes[request.offsets[lane] - request.offsets[lane - 1]];
            ++pairs;
        }
    }
    const auto winner = std::ranges::max_element(votes, {}, [](const auto& vote) { return vote.second; });
    return winner != votes.end() && winner->second * 4 >= pairs * 3 ? std::optional(winner->first) : std::nullopt;
}

std::vector<std::string> assumptionsOf(const Access& access, const LaunchSetting& launch)
{
    std::vector<std::string> assumptions;
    for (const Argument& argument : launch.arguments) {
        const auto isArgument = [&](const Atom& atom) { return atom.name == argument.name; };
        if (argument.isSize() && isAssumed(argument.basis) && access.offset.mentions(isArgument))
            assumptions.push_back(fmt::format("{} = {}", argument.name, argument.value.integer));
    }
    if (isAssumed(launch.block.basis))
        assumptions.push_back("blocks of " + toString(launch.block.value));
    return assumptions;
}

Pattern patternOf(MemorySpace space, const AccessSamples& samples)
{
    if (space == MemorySpace::Local)
        return Pattern::Indexed;
    if (samples.isAlwaysBroadcast && (samples.lanes > samples.executions || space == MemorySpace::Constant))
        return Pattern::Broadcast;
    if (space == MemorySpace::Constant)
        return Pattern::Serialized;
    if (space == MemorySpace::Shared)
        return samples.ways > 1 ? Pattern::BankConflict : Pattern::ConflictFree;
    // Each row of a narrow block names one element: few enough to cost no more than a full, coalesced request.
    if (samples.elements * minBroadcastLanes <= samples.lanes && samples.sectors > samples.idealSectors)
        return Pattern::Broadcast;
    if (samples.packedSectors > samples.idealSectors * wasteTolerance)
        return Pattern::Strided;
    return samples.sectors > samples.packedSectors * wasteTolerance ? Pattern::Misaligned : Pattern::Coalesced;
}

void addRequestFigures(AccessAnalysis& access, const AccessSamples& samples, const LaunchSetting& launch)
{
    const auto mean = [&](double sum) { return sum / samples.executions; };
    access.pattern = patternOf(access.space, samples);
    access.sample = samples.typical;
    access.bytesUsedPerRequest = mean(samples.elements) * samples.typical->bytes;
    if (!access.laneStrideBytes)
        access.laneStrideBytes = laneStrideIn(*samples.typical, launch.block.value);
    if (access.uniformity <= Uniformity::None)
        access.uniformity =
            samples.isAlwaysBroadcast && samples.lanes > samples.executions ? Uniformity::Warp : Uniformity::None;
    if (access.space == MemorySpace::Global) {
        access.sectorsPerRequest = mean(samples.sectors);
        access.idealSectorsPerRequest = mean(samples.idealSectors);
    } else if (access.space == MemorySpace::Shared) {
        access.wavefrontsPerRequest = mean(samples.wavefronts);
        access.idealWavefrontsPerRequest = mean(samples.idealWavefronts);
        access.bankConflictWays = samples.ways;
    }
}

AccessAnalysis describeAccess(const KernelModel& model, size_t index)
{
    const Access& fact = model.facts.accesses[index];
    const AccessSamples& samples = model.samples.accesses[index];
    const LaunchSetting& launch = model.analysis.launch;
    const Root& root = fact.root.kind == Root::Kind::Unknown ? samples.root : fact.root;
    AccessAnalysis access{.fact = index,
                          .array = root.name,
                          .text = quote(fact.node),
                          .range = fact.node->range ? fact.node->range : fact.function->range,
                          .kind = fact.kind,
                          .space = spaceOf(root),
                          .bytes = fact.type->bytes,
                          .uniformity = uniformityOf(fact.offset, launch),
                          .assumptions = assumptionsOf(fact, launch),
                          .isCountAssumed = samples.isDoubtful,
                          .executions = samples.executions,
                          .requests = samples.requests};
    for (const size_t loop : fact.loops)
        access.isCountAssumed =
            access.isCountAssumed || (samples.isReached && !model.samples.tripsOf(model.facts.loops[loop]));

    if (const std::optional<IndexShape>& shape = model.shapes[index]) {
        const Dim3& block = launch.block.value;
        access.laneStrideBytes = shape->thread(block[0] > 1 || block[1] == 1 ? 0 : 1).stride;
        access.inThread = footprintOf(shape->overThread(), access.bytes);
        access.inBlock = footprintOf(shape->overBlock(), access.bytes);
        if (access.space == MemorySpace::Global || access.space == MemorySpace::Constant)
            access.inGrid = footprintOf(shape->overGrid(), access.bytes);
    }
    if (samples.hasUnknownAddress) {
        if (access.uniformity == Uniformity::None)
            access.uniformity = Uniformity::Unknown;
    } else if (samples.typical) {
        addRequestFigures(access, samples, launch);
    } else if (!isInUnseenCode(fact, model.facts)) {
        access.pattern = Pattern::NotReached;
    }
    return access;
}

} // namespace

std::string quote(const NodePtr& node)
{
    std::string text;
    for (const char character : describe(node)) {
        if (!std::isspace(static_cast<unsigned char>(character)))
            text += character;
        else if (!text.ends_with(' '))
            text += ' ';
    }
    return text;
}

std::vector<AccessAnalysis> describeAccesses(const KernelModel& model)
{
    const KernelFacts& facts = model.facts;
    std::set<const Variable*> inLocalMemory;
    // The compiler has the last word: without a stack frame, nothing is in local memory.
    const bool mayHaveStack = !model.analysis.compiled || model.analysis.compiled->stackBytes > 0;
    for (const Access& access : facts.accesses) {
        if (mayHaveStack && access.root.kind == Root::Kind::Private && isIndexedAtRunTime(access, facts))
            inLocalMemory.insert(access.root.variable.get());
    }

    std::set<const Node*> reached;
    for (size_t index = 0; index < facts.accesses.size(); ++index) {
        if (model.samples.accesses[index].isReached)
            reached.insert(facts.accesses[index].node.get());
    }

    std::vector<AccessAnalysis> accesses;
    for (size_t index = 0; index < facts.accesses.size(); ++index) {
        const Access& access = facts.accesses[index];
        const Root& root = access.root.kind == Root::Kind::Unknown ? model.samples.accesses[index].root : access.root;
        const bool isInRegisters = root.kind == Root::Kind::Private && !inLocalMemory.contains(root.variable.get());
        // A lambda's body is listed where it is written, and again where it is called.
        const bool isListedAtCall = !model.samples.accesses[index].isReached && reached.contains(access.node.get());
        if (access.type->bytes > 0 && !isInRegisters && !isListedAtCall)
            accesses.push_back(describeAccess(model, index));
    }
    return accesses;
}

TrafficTotals sumTraffic(const KernelModel& model)
{
    TrafficTotals totals;
    for (const AccessAnalysis& access : model.analysis.accesses) {
        const bool isShared = access.space == MemorySpace::Shared;
        if (access.kind == Access::Kind::Atomic || access.space == MemorySpace::Constant
            || access.space == MemorySpace::Local)
            continue;
        RequestTotals& total = access.kind == Access::Kind::Load
            ? (isShared ? totals.sharedLoads : totals.globalLoads)
            : (isShared ? totals.sharedStores : totals.globalStores);
        const AccessSamples& samples = model.samplesOf(access);
        total.requests += access.requests;
        if (access.pattern == Pattern::Unknown)
            total.transactions.reset();
        else if (total.transactions)
            *total.transactions += isShared ? samples.issuedWavefronts : samples.issuedSectors;
    }
    return totals;
}

} // namespace heddle
