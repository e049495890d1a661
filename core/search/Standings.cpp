#include "Standings.h"

#include "analysis/plans/PlanSpace.h"
#include "core/measure/Statistics.h"

#include <algorithm>
#include <fmt/format.h>

namespace heddle {

namespace {

using Trial = Rig::Trial;

constexpr double coldStartMs = 0.01;
constexpr uint32_t screeningRounds = 3;
// A few spilled values can be worth their price. A kernel that spills this much more than the original is not run.
constexpr int maxAddedSpillBytes = 512;

} // namespace

Standings::Standings(Rig& rig, Record record)
    : m_rig(rig)
    , m_record(std::move(record))
{
}

Status Standings::start()
{
    const Result<Build, Rejection> build = m_rig.build({});
    if (!build)
        return Error{build.error().reason};
    // A long launch varies little, and costs much.
    std::vector<double> samples{m_rig.originalMs(0)};
    if (samples.front() <= longLaunchMs) {
        const Result<Timings, Rejection> timings = m_rig.time({Plan()}, 0, screeningRounds, Trial::Captured);
        if (!timings)
            return Error{timings.error().reason};
        samples = timings->samplesMs.front();
    }
    m_contenders.push_back({{}, *build, samples, medianOf(samples), true});
    m_tried.insert("");
    record(leader(), Verdict::Original, false);
    return Done{};
}

const Contender* Standings::find(const Plan& plan) const
{
    const auto found = std::ranges::find(m_contenders, plan, &Contender::plan);
    return found == m_contenders.end() ? nullptr : &*found;
}

Result<Contender, Rejection> Standings::measure(const Plan& plan, const Build& build)
{
    if (build.compiled.spillBytes > find({})->build.compiled.spillBytes + maxAddedSpillBytes)
        return Rejection{Verdict::Refused,
                         fmt::format("the compiler reports that it spills {} bytes", build.compiled.spillBytes)};
    const Result<double, Rejection> first = m_rig.check(plan, 0, Trial::Captured);
    if (!first)
        return first.error();
    Contender contender{plan, build, {*first}, *first};
    if (*first > leader().ms * clearLossFactor + coldStartMs || *first > longLaunchMs)
        return contender;

    const Result<Timings, Rejection> timings = m_rig.time({plan}, 0, screeningRounds, Trial::Captured);
    if (!timings)
        return timings.error();
    contender.samplesMs = timings->samplesMs.front();
    contender.ms = medianOf(contender.samplesMs);
    // The search builds on the best of each structure, so those must be right. The others can wait for the finals.
    const auto rival = std::ranges::find(m_contenders, structureOf(plan),
                                         [](const Contender& other) { return structureOf(other.plan); });
    contender.passedPerturbed = rival == m_contenders.end() || contender.ms < rival->ms;
    if (const auto perturbed = contender.passedPerturbed ? m_rig.check(plan, 0, Trial::Perturbed) : 0.0; !perturbed)
        return perturbed.error();
    return contender;
}

void Standings::screen(const Plan& plan)
{
    if (!m_tried.insert(toString(plan)).second)
        return;
    const Result<Build, Rejection> build = m_rig.build(plan);
    if (!build)
        return reject(plan, build.error(), false);
    auto known = m_byIdentity.find(build->identity);
    if (known == m_byIdentity.end())
        known = m_byIdentity.emplace(build->identity, measure(plan, *build)).first;
    if (!known->second)
        return reject(plan, known->second.error(), false);

    Contender contender = *known->second;
    contender.plan = plan;
    contender.build = *build;
    record(contender, compareTimes(contender.samplesMs, find({})->samplesMs), false);
    const auto rank = [](const Contender& one) { return std::pair(one.ms, one.plan.size()); };
    const auto place = std::ranges::upper_bound(m_contenders, rank(contender), {}, rank);
    m_contenders.insert(place, std::move(contender));
}

void Standings::reject(const Plan& plan, const Rejection& rejection, bool isFinalist)
{
    m_record(
        {.plan = toString(plan), .verdict = rejection.verdict, .detail = rejection.reason, .isFinalist = isFinalist});
    const auto found = std::ranges::find(m_contenders, plan, &Contender::plan);
    if (found != m_contenders.end())
        m_contenders.erase(found);
}

void Standings::record(const Contender& contender, Verdict verdict, bool isFinalist) const
{
    m_record({.plan = toString(contender.plan),
              .verdict = verdict,
              .samplesMs = contender.samplesMs,
              .isFinalist = isFinalist,
              .registers = contender.build.compiled.registers,
              .sharedBytes = contender.build.compiled.sharedBytes,
              .kernelText = contender.build.kernelText});
}

} // namespace heddle
