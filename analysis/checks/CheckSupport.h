#pragma once

#include "analysis/model/Reuse.h"

namespace heddle {

/// For each array, the access that wastes most, where the array's waste is a noticeable share of the kernel's
/// memory traffic. `wasteOf` gives the needless sectors or wavefronts of one request.
std::vector<const AccessAnalysis*> worstOfEachArray(const KernelModel& model,
                                                    const std::function<double(const AccessAnalysis&)>& wasteOf);

/// The gain if every global request to the array of `access` took only the sectors that its bytes need.
double gainIfPacked(const KernelModel& model, const AccessAnalysis& access);

/// `, assuming n = 1024`, or nothing.
std::string assuming(const AccessAnalysis& access);
/// `; mending it is predicted to gain 2.5x`, or nothing for a gain that is too small to trust.
std::string predictedGain(double gain);

SourceRange kernelPlace(const KernelModel& model);
/// The launch, or the kernel's name if there is none.
SourceRange launchPlace(const KernelModel& model);

} // namespace heddle
