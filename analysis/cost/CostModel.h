#pragma once

#include "analysis/model/KernelModel.h"
#include "analysis/rewrites/Draft.h"
#include "analysis/support/Memo.h"

namespace heddle {

/// The least that a launch must do, whatever the plan. Accesses that data decides are left out.
struct LeastWork {
    double bytes = 0;
    double flops = 0;
    bool isDouble = false; ///< most of its arithmetic
};

/// Predicts how long the drafts of one site take for one launch. It is rough: it orders plans, and a measurement
/// overrules it. Any thread may ask, about a draft whose facts() are up to date.
class CostModel {
public:
    CostModel(Device device, LaunchSetting launch);

    /// Infinite for a draft that is not worth compiling: it is sure to spill, or its blocks do not suit the launch.
    double predictMs(const Draft& draft);
    LeastWork leastWork(const Draft& original);
    const Device& device() const { return m_device; }

private:
    /// Drafts that differ only in how their threads meet the hardware share one of these.
    struct Body {
        Function kernel;
        KernelModel model;
    };

    const KernelModel& modelOf(const Draft& draft);

    Device m_device;
    LaunchSetting m_launch;
    Memo<std::pair<NodePtr, std::set<const Variable*>>, std::unique_ptr<Body>> m_bodies;
};

/// The launch at the draft's site, as the host code gives it.
LaunchSetting launchFromSource(const Draft& original, const HostTrace& trace);
/// A launch that was seen, with the integers of the draft's evidence.
LaunchSetting launchFromCapture(const Draft& original, const Dim3& grid, const Dim3& block, int64_t sharedBytes);

} // namespace heddle
