#pragma once

#include "Workload.h"

namespace heddle {

/// How often each thread stores to the same global element in the loop around the store, if that is an update of
/// it that the compiler cannot keep in a register.
std::optional<double> accumulatorTrips(const KernelModel& model, const AccessAnalysis& store);
/// Changes the workload as if that element were loaded and stored once.
void keepInRegister(Workload& workload, const KernelModel& model, const AccessAnalysis& store);

/// How many threads of a block load each element, if this is a load in a loop that a shared tile would spare.
std::optional<double> tileReuse(const KernelModel& model, const AccessAnalysis& load);
/// Changes the workload as if each block loaded these elements once, into shared memory.
void keepInTile(Workload& workload, const KernelModel& model, const AccessAnalysis& load);

/// An access's index in KernelAnalysis::accesses and Workload::demands.
size_t indexOf(const KernelModel& model, const AccessAnalysis& access);

} // namespace heddle
