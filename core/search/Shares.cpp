#include "Shares.h"

#include "core/measure/Statistics.h"

#include <utility>

namespace heddle {

std::vector<Plan> requestBeginnings(Rig& rig, const Plan& plan)
{
    std::vector<Plan> beginnings;
    for (size_t count = 1; count < plan.size(); ++count) {
        const Plan beginning(plan.begin(), plan.begin() + ptrdiff_t(count));
        if (rig.admits(beginning))
            rig.request(beginnings.emplace_back(beginning));
    }
    return beginnings;
}

std::vector<RewriteShare> measureShares(Rig& rig, const Standings& standings, const Winner& winner,
                                        double allowedSeconds)
{
    std::map<size_t, double> msBySteps{{winner.plan.size(), winner.ms}};
    std::vector<Plan> toTime;
    double roundMs = 0;
    double leftMs = allowedSeconds * 1000;
    const double buildDeadline = rig.nowSeconds() + allowedSeconds;
    for (const Plan& plan : requestBeginnings(rig, winner.plan)) {
        if (const Contender* known = standings.find(plan))
            msBySteps[plan.size()] = known->ms;
        const bool isLongAndKnown = msBySteps.contains(plan.size()) && msBySteps[plan.size()] > longLaunchMs;
        if (isLongAndKnown || leftMs < winner.originalMs || !rig.isBuiltBy(plan, buildDeadline) || !rig.build(plan))
            continue;
        const Result<double, Rejection> ms = rig.check(plan, 0, Rig::Trial::Captured);
        leftMs -= ms ? *ms : winner.originalMs;
        if (ms)
            msBySteps[plan.size()] = *ms;
        if (ms && *ms <= longLaunchMs) {
            toTime.push_back(plan);
            roundMs += *ms;
        }
    }
    if (!toTime.empty()) {
        const auto timings = rig.time(toTime, 0, roundsFor(roundMs, leftMs), Rig::Trial::Captured);
        for (size_t index = 0; timings && index < toTime.size(); ++index)
            msBySteps[toTime[index].size()] = medianOf(timings->samplesMs[index]);
    }

    std::vector<RewriteShare> shares;
    auto first = winner.plan.begin();
    double beforeMs = winner.originalMs;
    for (const auto& [count, ms] : msBySteps) {
        const auto end = winner.plan.begin() + ptrdiff_t(count);
        shares.push_back({toString(Plan(std::exchange(first, end), end)), std::exchange(beforeMs, ms) / ms});
    }
    return shares;
}

} // namespace heddle
