#pragma once

#include "Rig.h"
#include "SiteSearch.h"

namespace heddle {

/// The real compiler and GPU, for one target.
class GpuRig final : public Rig {
public:
    /// Plans may be requested from then on, so that they compile while calibrate() loads the data.
    GpuRig(const SearchContext& context, const Target& target, VariantBuilder& builder, const Variant& original);

    /// Runs the original against itself, and drops the launches that are unfit. Fails if none is left.
    Status calibrate();
    const Bench& firstBench() const { return *m_benches.front(); }

    double nowSeconds() const override;
    bool isCancelled() const override { return m_context.stop.stop_requested(); }
    size_t cores() const override { return CompilePool::width(); }
    bool admits(const Plan& plan) override;
    void request(const Plan& plan) override { m_builder.request(plan); }
    bool isBuilt(const Plan& plan) override { return m_builder.isReady(plan, {}); }
    void waitBriefly(const Plan& plan) override;
    Result<Build, Rejection> build(const Plan& plan) override;
    std::vector<double> launchWeights() const override;
    double originalMs(size_t launch) const override { return m_benches[launch]->originalMs(); }
    bool canRun(size_t launch, Trial trial) const override { return m_benches[launch]->canRun(trial); }
    Result<double, Rejection> check(const Plan& plan, size_t launch, Trial trial) override;
    Result<Timings, Rejection> time(const std::vector<Plan>& plans, size_t launch, uint32_t rounds,
                                    Trial trial) override;

private:
    const Refusable<Variant>& variantOf(const Plan& plan);

    const SearchContext& m_context;
    VariantBuilder& m_builder;
    std::vector<std::unique_ptr<Bench>> m_benches;
    bool m_isCalibrated = false;
    std::map<std::string, Refusable<Variant>> m_variants;
};

} // namespace heddle
