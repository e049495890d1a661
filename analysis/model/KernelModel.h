#pragma once

#include "IndexShape.h"
#include "KernelAnalysis.h"
#include "warp/Samples.h"

namespace heddle {

/// A kernel's analysis with all that it was worked out from. Advice and checks read it.
struct KernelModel {
    Device device;
    KernelFacts facts;
    std::vector<Issue> issues; ///< this, `shapes` and `samples.accesses` run parallel to `facts.accesses`
    std::vector<std::optional<IndexShape>> shapes;
    Samples samples;
    KernelAnalysis analysis;

    const Access& factsOf(const AccessAnalysis& access) const { return facts.accesses[access.fact]; }
    const Issue& issueOf(const AccessAnalysis& access) const { return issues[access.fact]; }
    const std::optional<IndexShape>& shapeOf(const AccessAnalysis& access) const { return shapes[access.fact]; }
    const AccessSamples& samplesOf(const AccessAnalysis& access) const { return samples.accesses[access.fact]; }
};

/// The model as far as its accesses, without advice. `facts` are those of the kernel's body, and the `restricted`
/// parameters count as `__restrict__`.
KernelModel modelAccesses(const Function& kernel, KernelFacts facts, LaunchSetting launch, const AnalysisInput& input,
                          const std::set<const Variable*>& restricted = {});

// The passes, in the order in which they run. Each reads what those before it have added to `analysis`.
std::vector<AccessAnalysis> describeAccesses(const KernelModel& model);
TrafficTotals sumTraffic(const KernelModel& model);
std::vector<Dependence> findDependences(const KernelModel& model);
std::vector<Placement> advisePlacements(const KernelModel& model);
ShapeAdvice adviseShape(const KernelModel& model);

/// A node's source on one line.
std::string quote(const NodePtr& node);

} // namespace heddle
