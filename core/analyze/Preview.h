#pragma once

#include "core/project/RunSetup.h"

namespace heddle {

/// A rewrite of the source that has not been measured.
struct Preview {
    std::string plan; ///< with its settings
    std::string text;
    std::string refusals; ///< of steps that were asked for, each a sentence after a space
    /// The one kernel that changes, before and after, under one name. Empty where several do, or only a launch.
    std::string originalKernel;
    std::string rewrittenKernel;
};

/// What `heddle rewrite` would write: `plan` at one launch site, or with no site, at each. An empty plan stands for the
/// predicted one. It compiles, to check the rounding, and needs no GPU.
Result<Preview> previewRewrite(const Analysis& analysis, const RunSetup& setup, const LaunchSite* site,
                               const std::string& plan, const std::stop_token& stop);

/// The kernel of `after` that does the work of `kernel`, which is of an earlier text: its tuned copy, or its namesake.
const KernelAnalysis* successorOf(const KernelAnalysis& kernel, const Analysis& after);
/// The kernel of `before` that `kernel` is, or is a tuned copy of.
const KernelAnalysis* predecessorOf(const KernelAnalysis& kernel, const Analysis& before);
/// The access of `other` that stands for `access`: of the same array and kind, spelled alike if possible.
const AccessAnalysis* counterpartOf(const AccessAnalysis& access, const KernelAnalysis& other);

} // namespace heddle
