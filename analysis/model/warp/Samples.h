#pragma once

#include "analysis/ir/KernelFacts.h"
#include "analysis/model/IssuedRequests.h"
#include "analysis/model/LaunchSetting.h"
#include "analysis/model/Request.h"

#include <unordered_map>

namespace heddle {

/// Sums over the requests of one access, each weighted by how many requests of the launch it stands for.
struct AccessSamples {
    Root root; ///< as the addresses show it
    bool isReached = false;
    bool hasUnknownAddress = false;
    bool isDoubtful = false; ///< data decides whether it runs, or a loop around it was cut short
    bool isAlwaysBroadcast = true;

    // As it is written. A struct that is copied in pieces counts once for each.
    double executions = 0;
    double lanes = 0;
    double elements = 0;
    double sectors = 0;
    double packedSectors = 0;
    double idealSectors = 0;
    double lines = 0;
    double wavefronts = 0;
    double idealWavefronts = 0;
    int ways = 0;
    std::optional<Request> typical;

    // As the compiler issues it.
    double requests = 0;
    double issuedSectors = 0;
    double issuedWavefronts = 0;

    /// Two threads that certainly run this store and name one element.
    struct Collision {
        enum class Between : uint8_t { Lanes, Warps, Blocks };

        Between between = Between::Lanes;
        int64_t offset = 0;
        bool mayValuesDiffer = false;
    };
    std::optional<Collision> collision;
};

/// Weighted sums over the executions of one `if`.
struct BranchSamples {
    NodePtr node;
    double executions = 0;
    double divergent = 0; ///< those in which lanes certainly part
    double interleaved = 0; ///< those of them in which the lanes that take it are not adjacent
    double takingLanes = 0; ///< this and the following count divergent executions only
    double thenOperations = 0;
    double elseOperations = 0;
};

struct LoopSamples {
    double entries = 0;
    double iterations = 0;
    bool isAssumed = false; ///< data decides how often it runs
};

/// What a few warps did, scaled to the whole launch.
struct Samples {
    std::vector<AccessSamples> accesses; ///< one for each of KernelFacts::accesses
    std::map<int, BranchSamples> branches; ///< by Node::id
    std::unordered_map<const Node*, LoopSamples> loops;
    double operations = 0; ///< arithmetic and memory operations of warps
    double doubleOperations = 0;
    double floatingOperations = 0; ///< in either precision
    double divisions = 0; ///< of integers, by a value that the compiler does not know
    double flops = 0; ///< floating-point operations of threads

    /// The mean number of iterations of a warp that enters the loop, if that is known.
    std::optional<double> tripsOf(const Loop& loop) const;
};

/// Interprets warps that are spread over the launch, 32 lanes at a time, with the contents of memory unknown.
/// A small launch is run whole. The same input gives the same samples.
Samples sampleWarps(const Function& kernel, const KernelFacts& facts, const std::vector<Issue>& issues,
                    const LaunchSetting& launch);

} // namespace heddle
