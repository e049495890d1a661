#pragma once

#include "Prediction.h"
#include "Profile.h"
#include "core/measure/Bench.h"

namespace heddle {

/// Replays the launch that stands for most of a target's time: the original, and the variant that was asked for.
class SiteProfiler {
public:
    SiteProfiler(const CapturedProgram& captured, const Project& project, const ProfileOptions& options,
                 const Ceilings& ceilings, const std::stop_token& stop);

    /// What goes wrong becomes a note.
    SiteProfile profile(const Target& target);
    /// Set once counters have proved out of reach. They are not tried again.
    const std::optional<CounterProblem>& counterProblem() const { return m_counterProblem; }

private:
    struct Subject {
        std::string plan;
        Variant variant;
        LaunchValues values;
    };

    Result<Subject> checkedVariant(VariantBuilder& builder, Bench& bench) const;
    Result<Timings, WorkerFailure> time(ReplayDevice& device, const std::vector<Launch>& launches) const;
    MetricValues count(ReplayDevice& device, const Launch& launch, double ms, std::vector<std::string>& notes);

    const CapturedProgram& m_captured;
    const ProfileOptions& m_options;
    Ceilings m_ceilings;
    std::stop_token m_stop;
    LaunchPredictor m_predictor;
    CompilePool m_pool;
    bool m_hasCounted = false;
    std::optional<CounterProblem> m_counterProblem;
};

} // namespace heddle
