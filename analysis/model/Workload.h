#pragma once

#include "KernelModel.h"

namespace heddle {

// The cycles for which a warp waits on a load. Several loads of an unrolled loop wait at once.
constexpr double dramLatency = 600;
constexpr double overlappedLoadStall = 60;
constexpr double sharedLoadStall = 8;
constexpr double orderedLoadFactor = 3; ///< behind a store that might change them, they wait one by one

constexpr double unknownSectors = 16; ///< assumed for a request whose addresses depend on data

/// What a launch asks of each part of the GPU. Advice changes a copy and compares the times.
/// The model is rough: it ranks changes and gives their order of size, and only a measurement settles them.
struct Workload {
    /// One access, over the whole launch.
    struct Demand {
        double requests = 0;
        double cyclesPerRequest = 1; ///< in the pipeline that L1 and shared memory share
        double stallPerRequest = 0; ///< cycles for which its warp waits
        double l2Bytes = 0;
        double serialUpdates = 0; ///< atomic updates that queue at one address
    };

    std::vector<Demand> demands; ///< one for each of KernelAnalysis::accesses
    double dramBytes = 0;
    double operations = 0;
    double doubleOperations = 0;
    double blocks = 0;
    BlockResources resources;
};

Workload workloadOf(const KernelModel& model);
Workload::Demand demandOf(const KernelModel& model, const AccessAnalysis& access);
/// The demand of a global access whose requests each touch this many sectors and cache lines.
Workload::Demand globalDemand(const KernelModel& model, const AccessAnalysis& access, double requests, double sectors,
                              double lines);
/// The predicted time, in cycles of a multiprocessor.
double cyclesOf(const Workload& workload, const Device& device);
/// The ratio of the predicted times, at least 1.
double gainOf(const Workload& before, const Workload& after, const Device& device);

} // namespace heddle
