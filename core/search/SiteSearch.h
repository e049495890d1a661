#pragma once

#include "PlanSpace.h"
#include "Tune.h"
#include "core/capture/Targets.h"
#include "core/measure/Bench.h"

#include <list>

namespace heddle {

/// What every site's search shares.
struct SearchContext {
    const Program& program;
    const TuneOptions& options;
    const DeviceProperties& gpu;
    CompilePool& pool;
    ReplayDevice& device;
    std::stop_token stop;
    std::function<void(const VariantResult&)> measured;
    std::function<void()> tick; ///< called often, so that progress can be shown
};

/// The original kernel at one of the target's sites, with what its capture shows.
Draft draftFor(const Program& program, const Target& target, const LaunchSite& site);

/// Finds the fastest plan for one target that gives the original's results.
class SiteSearch {
public:
    using Clock = std::chrono::steady_clock;

    SiteSearch(const SearchContext& context, const Target& target, SiteReport& report, int siteIndex);

    /// The winner's draft for each of the target's sites; none if the original wins.
    std::vector<Draft> run(Clock::duration budget);
    /// What counts against the budget: not loading the data, or the finalists.
    Clock::duration searchTime() const { return m_searchTime; }

private:
    struct Entry {
        Plan plan;
        Variant variant;
        double ms = 0;
    };

    bool calibrate();
    void explore(Clock::duration budget);
    std::optional<Plan> nextToExpand(const std::set<std::string>& expanded);
    void screen(const std::vector<Plan>& plans, Clock::time_point deadline);
    bool isWorthTrying(const Plan& plan);
    void screenOne(const Plan& plan);
    std::vector<Entry> chooseFinalists();
    std::optional<Plan> decide(std::vector<Entry> finalists);
    void record(const Plan& plan, VariantResult result);

    const SearchContext& m_context;
    const Target& m_target;
    SiteReport& m_report;
    int m_siteIndex;
    VariantBuilder m_builder;
    PlanSpace m_space;
    std::list<Bench> m_benches; ///< plans are screened on the first
    std::vector<Entry> m_passed; ///< the fastest first
    std::vector<double> m_originalSamples;
    std::set<std::string> m_tried;
    std::map<std::string, double> m_tunedStructures; ///< the time of the plan that each was last expanded from
    Clock::duration m_searchTime{};
};

} // namespace heddle
