#pragma once

#include "core/measure/Bench.h"

namespace heddle {

/// What the compiler made of a plan.
struct Build {
    std::string identity; ///< the same for plans that launch the same code in the same way
    CompilerReport compiled;
    std::string kernelText;
    bool isReordered = false;
};

/// All that the search of one site needs from the compiler, the GPU and the clock.
/// Launches are the captured ones, the weightiest first.
class Rig {
public:
    using Trial = Bench::Trial;

    virtual ~Rig() = default;

    /// Any thread may ask these two.
    virtual double nowSeconds() const = 0;
    virtual bool isCancelled() const = 0;

    /// How many builds run at once.
    virtual size_t cores() const = 0;
    /// Whether the plan's guards let it run on the first launch. Before the rig is ready to measure, it errs to yes.
    virtual bool admits(const Plan& plan) = 0;
    /// Starts building in the background.
    virtual void request(const Plan& plan) = 0;
    virtual bool isBuilt(const Plan& plan) = 0;
    /// Waits a moment for a build that was requested.
    virtual void waitBriefly(const Plan& plan) = 0;
    /// Whether a build that was requested is done by then.
    bool isBuiltBy(const Plan& plan, double deadlineSeconds)
    {
        while (!isBuilt(plan) && !isCancelled() && nowSeconds() < deadlineSeconds)
            waitBriefly(plan);
        return isBuilt(plan);
    }
    /// Waits until it is built.
    virtual Result<Build, Rejection> build(const Plan& plan) = 0;

    /// For each launch, the time in the program that it stands for.
    virtual std::vector<double> launchWeights() const = 0;
    virtual double originalMs(size_t launch) const = 0;
    virtual bool canRun(size_t launch, Trial trial) const = 0;
    /// These two are as in Bench, for plans that were built.
    virtual Result<double, Rejection> check(const Plan& plan, size_t launch, Trial trial) = 0;
    virtual Result<Timings, Rejection> time(const std::vector<Plan>& plans, size_t launch, uint32_t rounds,
                                            Trial trial) = 0;
};

} // namespace heddle
