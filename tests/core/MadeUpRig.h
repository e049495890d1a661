#pragma once

#include "core/search/Rig.h"

#include <algorithm>

namespace heddle::test {

/// A compiler and a GPU whose times are made up, with a clock that only they advance.
class MadeUpRig final : public Rig {
public:
    using Predicate = std::function<bool(const std::string& plan)>;

    std::function<double(const std::string& plan)> msOf;
    std::function<std::string(const std::string& plan)> codeOf = std::identity();
    std::function<double(const std::string& plan)> laterLaunchMsOf; ///< set for a second launch, of the same weight
    Predicate spills = [](const std::string&) { return false; };
    std::function<bool(const std::string& plan, Trial trial)> isWrong = [](const std::string&, Trial) { return false; };
    double cancelledAt = 1e9;

    double seconds = 0;
    std::vector<std::string> ran; ///< the plan of each check

    double nowSeconds() const override { return seconds; }
    bool isCancelled() const override { return seconds >= cancelledAt; }
    size_t cores() const override { return m_freeAt.size(); }
    bool admits(const Plan&) override { return true; }
    bool isBuilt(const Plan& plan) override { return m_builtAt.at(toString(plan)) <= seconds; }
    void waitBriefly(const Plan&) override { seconds += 0.01; }

    void request(const Plan& plan) override
    {
        if (m_builtAt.contains(toString(plan)))
            return;
        double& core = *std::ranges::min_element(m_freeAt);
        core = std::max(core, seconds) + secondsPerBuild;
        m_builtAt[toString(plan)] = core;
    }

    Result<Build, Rejection> build(const Plan& plan) override
    {
        const std::string text = toString(plan);
        request(plan);
        seconds = plan.empty() ? seconds : std::max(seconds, m_builtAt.at(text));
        return Build{codeOf(text), {.registers = 32, .sharedBytes = 64, .spillBytes = spills(text) ? 4000 : 0}, text};
    }

    std::vector<double> launchWeights() const override { return std::vector<double>(laterLaunchMsOf ? 2 : 1, 1); }
    double originalMs(size_t launch) const override { return (launch == 0 ? msOf : laterLaunchMsOf)(""); }
    bool canRun(size_t, Trial) const override { return true; }

    Result<double, Rejection> check(const Plan& plan, size_t launch, Trial trial) override
    {
        ran.push_back(toString(plan));
        const double ms = run(plan, launch);
        if (isWrong(toString(plan), trial))
            return Rejection{Verdict::Wrong, "its results differ"};
        return ms;
    }

    Result<Timings, Rejection> time(const std::vector<Plan>& plans, size_t launch, uint32_t rounds, Trial) override
    {
        Timings timings;
        for (const Plan& plan : plans)
            std::generate_n(std::back_inserter(timings.samplesMs.emplace_back()), rounds,
                            [&] { return run(plan, launch); });
        return timings;
    }

private:
    static constexpr double secondsPerBuild = 0.25;

    double run(const Plan& plan, size_t launch)
    {
        const double ms = (launch == 0 ? msOf : laterLaunchMsOf)(toString(plan));
        seconds += (ms + 0.2) / 1000;
        return ms;
    }

    std::array<double, 16> m_freeAt{};
    std::map<std::string, double> m_builtAt;
};

} // namespace heddle::test
