#include "Finals.h"

#include "core/measure/Statistics.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace heddle {

namespace {

using Trial = Rig::Trial;

constexpr int maxSimplifyingRounds = 3;
constexpr size_t fastestFinalists = 6;
constexpr size_t maxFinalists = 12;
constexpr double launchesPerFinalist = 4; // the fewest: its checks and one round
constexpr double smallerSizeWeight = 0.35;
constexpr double timingMs = 200;
constexpr uint32_t minRounds = 3;
constexpr uint32_t maxRounds = 41;

/// Reordered results are a price, and so is each step.
std::pair<bool, size_t> complexityOf(const Contender& contender)
{
    return {contender.build.isReordered, contender.plan.size()};
}

/// The simplest of those that tie with the fastest.
const Contender& simplestOfFastest(const std::vector<Contender>& contenders)
{
    const double tyingMs = std::ranges::min_element(contenders, {}, &Contender::ms)->ms * (1 + noticeableShare);
    return *std::ranges::min_element(
        contenders, {}, [&](const Contender& one) { return std::tuple(one.ms > tyingMs, complexityOf(one), one.ms); });
}

/// The fastest plans, the fastest of each structure, and the fastest of each lesser complexity, in case it ties.
std::vector<Contender> chooseFinalists(const Standings& standings, double allowedMs)
{
    std::vector<Contender> candidates{simplestOfFastest(standings.contenders())};
    std::ranges::copy_if(standings.contenders(), std::back_inserter(candidates),
                         [&](const Contender& one) { return one.ms <= standings.leader().ms * clearLossFactor; });
    std::vector<Contender> finalists;
    std::set<std::string> identities;
    std::set<std::string> structures;
    std::pair simplest{true, SIZE_MAX};
    double costMs = 0;
    for (const Contender& one : candidates) {
        const bool isWanted = structures.insert(structureOf(one.plan)).second || finalists.size() < fastestFinalists
            || complexityOf(one) < simplest;
        if (one.plan.empty() || !isWanted || !identities.insert(one.build.identity).second)
            continue;
        costMs += one.ms * launchesPerFinalist;
        if (!finalists.empty() && (costMs > allowedMs || finalists.size() == maxFinalists))
            break;
        finalists.push_back(one);
        simplest = std::min(simplest, complexityOf(one));
    }
    return finalists;
}

class Finals {
public:
    Finals(Rig& rig, Standings& standings, double allowedSeconds)
        : m_rig(rig)
        , m_standings(standings)
        , m_weights(rig.launchWeights())
        , m_allowedMs(allowedSeconds * 1000 / double(m_weights.size()))
        , m_finalists(chooseFinalists(standings, m_allowedMs))
        , m_original(*standings.find({}))
    {
    }

    bool isEmpty() const { return m_finalists.empty(); }

    Status measure()
    {
        for (size_t launch = 0; launch < m_weights.size(); ++launch) {
            const double roundMs = dropWrongFinalists(launch);
            if (const Status timed = isEmpty() ? Done{} : timeOn(launch, roundMs); !timed)
                return timed.error();
        }
        return Done{};
    }

    std::optional<Winner> decide()
    {
        m_standings.record(m_original, Verdict::Original, true);
        const double originalWeightedMs = std::accumulate(m_weights.begin(), m_weights.end(), 0.0);
        std::vector<Contender> winners;
        for (Contender& finalist : m_finalists) {
            const Verdict verdict = compareTimes(finalist.samplesMs, m_original.samplesMs);
            m_standings.record(finalist, verdict, true);
            const Score& score = m_scores[toString(finalist.plan)];
            finalist.ms = score.weightedMs;
            if (verdict == Verdict::Faster && !score.losesWhenSmaller
                && score.weightedMs < originalWeightedMs * (1 - noticeableShare))
                winners.push_back(finalist);
        }
        if (winners.empty())
            return std::nullopt;
        const Contender& winner = simplestOfFastest(winners);
        return Winner{winner.plan, medianOf(winner.samplesMs), medianOf(m_original.samplesMs)};
    }

private:
    struct Score {
        double weightedMs = 0; ///< its time relative to the original's on each launch, times the launch's weight
        bool losesWhenSmaller = false;
    };

    /// Returns the time that those who stay take together.
    double dropWrongFinalists(size_t launch)
    {
        double roundMs = 0;
        std::erase_if(m_finalists, [&](const Contender& finalist) {
            double ms = 0;
            for (const Trial trial : {Trial::Captured, Trial::Perturbed, Trial::Ragged}) {
                if (trial == Trial::Perturbed && launch == 0 && finalist.passedPerturbed)
                    continue;
                const Result<double, Rejection> checked = m_rig.check(finalist.plan, launch, trial);
                if (!checked) {
                    m_standings.reject(finalist.plan, checked.error(), true);
                    return true;
                }
                ms = std::max(ms, *checked);
            }
            roundMs += ms;
            return false;
        });
        return roundMs;
    }

    /// The finalists' samples, and last the original's. A long original varies little, so it runs once, apart.
    Result<Timings, Rejection> time(size_t launch, double roundMs, Trial trial)
    {
        std::vector<Plan> plans;
        std::ranges::transform(m_finalists, std::back_inserter(plans), &Contender::plan);
        const double originalMs = m_rig.originalMs(launch);
        if (originalMs <= longLaunchMs) {
            plans.emplace_back();
            return m_rig.time(plans, launch, roundsFor(roundMs + originalMs, m_allowedMs / 2), trial);
        }
        Result<Timings, Rejection> timings = m_rig.time(plans, launch, roundsFor(roundMs, m_allowedMs / 4), trial);
        const Result<Timings, Rejection> original = timings ? m_rig.time({Plan()}, launch, 1, trial) : timings;
        if (!original)
            return original.error();
        timings->samplesMs.push_back(original->samplesMs.front());
        return timings;
    }

    Status timeOn(size_t launch, double roundMs)
    {
        const Result<Timings, Rejection> timings = time(launch, roundMs, Trial::Captured);
        // The program will also run at other sizes, where a gain that hangs on this one is lost.
        const bool timesSmaller =
            timings && m_rig.canRun(launch, Trial::Ragged) && roundMs + m_rig.originalMs(launch) <= m_allowedMs / 2;
        const Result<Timings, Rejection> smaller = timesSmaller ? time(launch, roundMs, Trial::Ragged) : timings;
        if (!smaller)
            return Error{smaller.error().reason};
        for (size_t index = 0; index < m_finalists.size(); ++index) {
            const auto shareIn = [&](const Timings& all) {
                return medianOf(all.samplesMs[index]) / medianOf(all.samplesMs.back());
            };
            Score& score = m_scores[toString(m_finalists[index].plan)];
            score.weightedMs += m_weights[launch] * std::lerp(shareIn(*timings), shareIn(*smaller), smallerSizeWeight);
            if (launch == 0) {
                score.losesWhenSmaller = shareIn(*smaller) > 1;
                m_finalists[index].samplesMs = timings->samplesMs[index];
                m_original.samplesMs = timings->samplesMs.back();
            }
        }
        return Done{};
    }

    Rig& m_rig;
    Standings& m_standings;
    std::vector<double> m_weights;
    double m_allowedMs; ///< for each launch
    std::vector<Contender> m_finalists;
    Contender m_original;
    std::map<std::string, Score> m_scores;
};

} // namespace

uint32_t roundsFor(double roundMs, double allowedMs)
{
    const double wanted = std::clamp<double>(timingMs / roundMs, minRounds, maxRounds);
    return uint32_t(std::clamp(allowedMs / roundMs, 1.0, wanted));
}

Plan trySimplerPlans(Rig& rig, PlanSpace& space, Standings& standings, double allowedSeconds)
{
    const double deadline = rig.nowSeconds() + allowedSeconds;
    const auto hasTime = [&] { return !rig.isCancelled() && rig.nowSeconds() + rig.originalMs(0) / 1000 < deadline; };
    Plan last;
    for (int round = 0; round < maxSimplifyingRounds && hasTime(); ++round) {
        const Plan plan = simplestOfFastest(standings.contenders()).plan;
        if (std::exchange(last, plan) == plan)
            break;
        std::vector<Plan> simpler;
        for (const Step& step : plan) {
            const Plan without = space.with(plan, *step.rewrite, std::nullopt);
            if (!standings.wasTried(without) && rig.admits(without))
                rig.request(simpler.emplace_back(without));
        }
        for (const Plan& without : simpler) {
            if (rig.isBuiltBy(without, deadline) && hasTime())
                standings.screen(without);
        }
    }
    return simplestOfFastest(standings.contenders()).plan;
}

Result<std::optional<Winner>> holdFinals(Rig& rig, Standings& standings, double allowedSeconds)
{
    // If every finalist turns out wrong, those behind them get their turn.
    const double deadline = rig.nowSeconds() + 2 * allowedSeconds;
    do {
        Finals finals(rig, standings, allowedSeconds);
        if (finals.isEmpty())
            break;
        if (const Status measured = finals.measure(); !measured)
            return measured.error();
        if (!finals.isEmpty())
            return finals.decide();
    } while (!rig.isCancelled() && rig.nowSeconds() < deadline);
    return std::optional<Winner>();
}

} // namespace heddle
