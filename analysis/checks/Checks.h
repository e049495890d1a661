#pragma once

#include "Finding.h"
#include "analysis/model/KernelModel.h"

#include <span>

namespace heddle {

struct Check {
    std::string_view id; ///< stable, and the name of its help page
    std::vector<Finding> (*run)(const KernelModel&); ///< leaves the id to runChecks()
};

std::span<const Check> allChecks();
/// Every check's findings, in the order of the source.
std::vector<Finding> runChecks(const KernelModel& model);

std::vector<Finding> findBankConflicts(const KernelModel& model);
std::vector<Finding> findContendedAtomics(const KernelModel& model);
std::vector<Finding> findDivergentBarriers(const KernelModel& model);
std::vector<Finding> findDivergentBranches(const KernelModel& model);
std::vector<Finding> findDoubleLiterals(const KernelModel& model);
std::vector<Finding> findGlobalAccumulators(const KernelModel& model);
std::vector<Finding> findLocalArrays(const KernelModel& model);
std::vector<Finding> findLowOccupancy(const KernelModel& model);
std::vector<Finding> findMisalignedAccesses(const KernelModel& model);
std::vector<Finding> findMissedReuse(const KernelModel& model);
std::vector<Finding> findPartialWarps(const KernelModel& model);
std::vector<Finding> findRegisterSpills(const KernelModel& model);
std::vector<Finding> findSerializedConstants(const KernelModel& model);
std::vector<Finding> findStridedAccesses(const KernelModel& model);
std::vector<Finding> findTooFewThreads(const KernelModel& model);
std::vector<Finding> findWriteRaces(const KernelModel& model);

} // namespace heddle
