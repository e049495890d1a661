#pragma once

#include "Request.h"
#include "analysis/ir/KernelFacts.h"

namespace heddle {

enum class MemorySpace : uint8_t { Unknown, Global, Shared, Constant, Local, Register, ReadOnlyCache };

/// The distinct memory that one access reaches, and how often it comes back to it.
struct Footprint {
    double bytes = 0;
    double reuse = 1; ///< accesses for each distinct element
};

/// Predictions for one load, store or atomic as it is written. Figures "a request" are means over the launch.
struct AccessAnalysis {
    enum class Pattern : uint8_t {
        Unknown, ///< the address depends on data, or on code that is not followed
        NotReached, ///< no sampled warp runs it
        Broadcast, ///< all lanes name one element, or large groups of them do
        Coalesced,
        Misaligned,
        Strided,
        ConflictFree,
        BankConflict,
        Serialized, ///< lanes name different elements of constant memory
        Indexed, ///< a thread's own array, in local memory
    };
    /// The widest group of threads that name the same address at the same step.
    enum class Uniformity : uint8_t { Unknown, None, Warp, Block, Grid };

    size_t fact = 0; ///< its index in KernelFacts::accesses
    std::string array;
    std::string text; ///< the source, on one line
    SourceRange range;
    Access::Kind kind = Access::Kind::Load;
    MemorySpace space = MemorySpace::Unknown;
    int64_t bytes = 0; ///< for each lane
    Pattern pattern = Pattern::Unknown;
    Uniformity uniformity = Uniformity::Unknown;
    std::vector<std::string> assumptions; ///< the assumed figures that the address depends on, as `n = 1024`
    bool isCountAssumed = false; ///< data decides whether, or how often, it runs

    std::optional<int64_t> laneStrideBytes; ///< from one thread to the next
    std::optional<double> bytesUsedPerRequest;
    std::optional<double> sectorsPerRequest; ///< global memory only
    std::optional<double> idealSectorsPerRequest; ///< for the same bytes, packed and aligned
    std::optional<double> wavefrontsPerRequest; ///< shared memory only
    std::optional<double> idealWavefrontsPerRequest;
    std::optional<int> bankConflictWays; ///< in the worst request

    double executions = 0; ///< by warps, in the whole launch
    double requests = 0; ///< what is left of them when the compiler has reused, hoisted and merged
    std::optional<Footprint> inThread;
    std::optional<Footprint> inBlock;
    std::optional<Footprint> inGrid;
    std::optional<Request> sample; ///< a typical request, for drawing
};

/// Sums over one kind of request in a launch, to set beside a profiler's counters.
struct RequestTotals {
    double requests = 0;
    std::optional<double> transactions = 0; ///< sectors or wavefronts; unknown if any address is

    std::optional<double> perRequest() const;
};

struct TrafficTotals {
    RequestTotals globalLoads;
    RequestTotals globalStores;
    RequestTotals sharedLoads;
    RequestTotals sharedStores;
};

/// Two accesses, one of them a write, that can name the same element.
struct Dependence {
    enum class Between : uint8_t { Iterations, Threads };

    size_t write = 0; ///< indices into KernelAnalysis::accesses
    size_t other = 0;
    Between between = Between::Iterations;
    bool isFound = false; ///< the indices do meet, guards aside; otherwise that could only not be ruled out
    SourceRange loop; ///< the one that carries it, between iterations
    std::optional<int64_t> distance; ///< in iterations of that loop
};

std::string_view toString(MemorySpace space);
std::string_view toString(Access::Kind kind);
std::string_view toString(AccessAnalysis::Pattern pattern);

} // namespace heddle
