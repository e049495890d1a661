#include "Tune.h"

#include "Budget.h"
#include "FinalRun.h"
#include "SiteSearch.h"
#include "analysis/plans/UsableRewrites.h"
#include "analysis/rewrites/Export.h"
#include "core/bare/Runnable.h"
#include "core/capture/CapturedProgram.h"

#include <algorithm>
#include <cmath>
#include <fmt/format.h>

namespace heddle {

namespace {

// Where progress stands as the search begins and ends.
constexpr double searchBegins = 0.25;
constexpr double searchEnds = 0.8;
// One run in the program is a single sample, so a winner is dropped only if it is no faster there.
constexpr double keptTimeShare = 0.995;

class Tuning {
public:
    Tuning(CapturedProgram& captured, const Project& project, const TuneOptions& options, const TuneObserver& observer,
           std::vector<const Rewrite*> rewrites, std::stop_token stop)
        : m_captured(captured)
        , m_project(project)
        , m_options(options)
        , m_observer(observer)
        , m_rewrites(std::move(rewrites))
        , m_stop(std::move(stop))
        , m_program(captured.program())
        , m_targets(captured.targets())
    {
    }

    Result<TuneReport> run()
    {
        startReport();
        search();
        // Each round drops a winner or ends, and the last one checks exactly the text that is delivered.
        while (!m_stop.stop_requested() && !m_winners.empty() && !tryExport()) {
        }
        if (m_stop.stop_requested())
            return cancelled;
        return m_report;
    }

private:
    void startReport()
    {
        m_report = {.device = m_captured.gpu().name,
                    .originalKernelMs = m_captured.run().kernelMs(),
                    .originalElapsedMs = m_captured.run().elapsedMs};
        for (const Target& target : m_targets) {
            m_report.sites.push_back({.kernel = target.kernel().qualifiedName(),
                                      .line = target.sites.front()->launch->range.line(),
                                      .launches = target.launches,
                                      .originalMs = target.totalMs});
        }
        keepOriginal(FinalCheck::Unchanged, "Nothing was gained, so the source is left as it was.");
    }

    /// Notes each refusal, and returns whether any rewrite is left to try.
    bool isTunable(const Target& target, SiteReport& report) const
    {
        if (!m_options.onlyKernel.empty() && report.kernel != m_options.onlyKernel)
            return false;
        bool isOffered = false;
        const Draft draft = draftFor(m_program, target, *target.sites.front());
        for (const Rewrite* rewrite : m_rewrites) {
            if (const Refusable<Offer> offer = offerOf(*rewrite, draft))
                isOffered = true;
            else if (!offer.error().isMoot || !m_options.onlyRewrites.empty())
                report.refusals.push_back({std::string(rewrite->id), offer.error().range.line(), offer.error().reason});
        }
        const auto sharesText = [&](const Target& other) {
            return other.sites.front()->nameRange == target.sites.front()->nameRange;
        };
        if (isOffered && &*std::ranges::find_if(m_targets, sharesText) != &target)
            report.notes.emplace_back(
                "not tuned: another instantiation of this launch takes more time, and its plan is used");
        else if (isOffered && target.snapshots.empty())
            report.notes.push_back("not tuned: "
                                   + (target.problem.empty() ? "no launch of it was captured" : target.problem));
        return isOffered && report.notes.empty();
    }

    void search()
    {
        std::vector<size_t> tunable;
        std::vector<double> tunableMs;
        for (size_t index = 0; index < m_targets.size(); ++index) {
            if (isTunable(m_targets[index], m_report.sites[index])) {
                tunable.push_back(index);
                tunableMs.push_back(m_targets[index].totalMs);
            }
        }

        CompilePool pool(m_captured.toolchain(), m_project, m_captured.architecture(), m_stop);
        ReplayDevice device(m_captured.toolchain(), m_captured.runsCubins(), m_stop);
        Budget budget(m_options.budgetSeconds, tunableMs);
        for (const size_t index : tunable) {
            if (m_stop.stop_requested())
                return;
            const Target& target = m_targets[index];
            const std::string activity = "Searching variants of " + target.kernel().qualifiedName();
            const double seconds = budget.nextSeconds();
            const auto start = std::chrono::steady_clock::now();
            const auto tick = [&] {
                const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
                const double spent = budget.spentSeconds() + std::min(elapsed.count(), seconds);
                m_observer.progress(
                    activity, std::lerp(searchBegins, searchEnds, std::min(spent / m_options.budgetSeconds, 1.0)));
            };
            tick();
            const SearchContext context{m_program, m_rewrites, m_captured.gpu(), m_options.kernelTimeoutSeconds,
                                        pool,      device,     m_stop,           m_observer.measured,
                                        tick};
            SiteOutcome outcome = searchSite(context, target, seconds, m_report.sites[index], int(index));
            budget.finishSite(outcome.searchSeconds, outcome.gain);
            if (!outcome.drafts.empty())
                m_winners[index] = std::move(outcome.drafts);
        }
    }

    static void forgetPlan(SiteReport& site)
    {
        site.plan.clear();
        site.shares.clear();
        site.reorderError.reset();
    }

    void keepOriginal(FinalCheck check, std::string detail)
    {
        m_winners.clear();
        m_report.exportText = m_project.text;
        m_report.finalCheck = check;
        m_report.finalCheckDetail = std::move(detail);
        m_report.tunedKernelMs = m_report.originalKernelMs;
        m_report.tunedElapsedMs = m_report.originalElapsedMs;
        for (SiteReport& site : m_report.sites) {
            forgetPlan(site);
            site.tunedMs = site.originalMs;
        }
    }

    Result<ProgramRun> observe(const ProgramBuild& build)
    {
        return runProgram(m_captured.toolchain(), m_project, build.executable(),
                          {.kernelTimeoutSeconds = m_options.kernelTimeoutSeconds}, m_captured.newFolder(), m_stop);
    }

    /// Builds and runs the export of the winners. Returns false if it dropped one and must be tried again.
    bool tryExport()
    {
        std::vector<Draft> drafts;
        for (const auto& [index, own] : m_winners)
            std::ranges::copy(own, std::back_inserter(drafts));
        const Export exported = exportDrafts(m_program, drafts);

        m_observer.progress("Building the export", searchEnds);
        ProgramBuild build(m_captured.toolchain(), m_project, exported.text, m_captured.newFolder());
        const Status built = build.await(m_stop);
        m_observer.progress("Running the export", (searchEnds + 1) / 2);
        const Result<ProgramRun> run = built ? observe(build) : built.error();
        const RunComparison comparison = run
            ? compareRuns(
                  m_captured.run(), *run, [&] { return observe(m_captured.build()); },
                  std::ranges::any_of(drafts, &Draft::isReordered))
            : RunComparison{FinalCheck::Failed,
                            "The export failed, so the source is left as it was: " + run.error().message};
        if (comparison.check == FinalCheck::Failed) {
            keepOriginal(comparison.check, comparison.detail);
            return true;
        }
        if (dropWinnersThatLost(exported, *run, build)) {
            if (m_winners.empty())
                keepOriginal(FinalCheck::Unchanged,
                             "No gain held up inside the program, so the source is left as it was.");
            return false;
        }
        m_report.exportText = exported.text;
        m_report.finalCheck = comparison.check;
        m_report.finalCheckDetail = comparison.detail;
        m_report.tunedKernelMs = run->kernelMs();
        m_report.tunedElapsedMs = run->elapsedMs;
        return true;
    }

    bool dropWinnersThatLost(const Export& exported, const ProgramRun& run, const ProgramBuild& build)
    {
        const std::vector<std::vector<int>> callerLines = callerLinesOf(run.capture, build, m_stop);
        auto name = exported.kernelNames.begin();
        bool hasDropped = false;
        for (size_t index = 0; index < m_targets.size(); ++index) {
            const auto winner = m_winners.find(index);
            const auto firstName = name;
            name += winner == m_winners.end() ? 0 : ptrdiff_t(winner->second.size());
            const TimeInExport time =
                timeInExport(m_targets[index], {firstName, name}, exported.edits, run.capture, callerLines);
            SiteReport& site = m_report.sites[index];
            site.tunedMs = time.totalMs;
            if (winner == m_winners.end() || (time.tunedLaunches > 0 && time.totalMs < site.originalMs * keptTimeShare))
                continue;
            site.notes.push_back(
                time.tunedLaunches == 0
                    ? fmt::format("{} was dropped: inside the program its guards never let it run", site.plan)
                    : fmt::format("{} was dropped: inside the program it took {:.4g} ms", site.plan, time.totalMs));
            forgetPlan(site);
            m_winners.erase(winner);
            hasDropped = true;
        }
        return hasDropped;
    }

    CapturedProgram& m_captured;
    const Project& m_project;
    const TuneOptions& m_options;
    const TuneObserver& m_observer;
    std::vector<const Rewrite*> m_rewrites;
    std::stop_token m_stop;
    const Program& m_program;
    const std::vector<Target>& m_targets;
    std::map<size_t, std::vector<Draft>> m_winners; ///< by target
    TuneReport m_report;
};

} // namespace

Result<TuneReport> tune(const Project& project, const TuneOptions& options, const TuneObserver& observer,
                        const std::stop_token& stop)
{
    const Result<std::vector<const Rewrite*>> rewrites = usableRewrites(options.onlyRewrites, options.mayReorder);
    if (!rewrites)
        return rewrites.error();
    const Result<Runnable> runnable = runnableOf(project);
    if (!runnable)
        return runnable.error();
    CapturedProgram captured(runnable->project, stop);
    const auto progress = [&](const std::string& activity, double fraction) {
        observer.progress(activity, fraction * searchBegins);
    };
    if (const Status status = captured.capture("tuning", options.kernelTimeoutSeconds, progress); !status)
        return status.error();
    Result<TuneReport> report = Tuning(captured, runnable->project, options, observer, *rewrites, stop).run();
    if (report) {
        report->exportText = runnable->withoutDriver(report->exportText);
        report->sites.front().notes.append_range(runnable->notes);
    }
    return report;
}

} // namespace heddle
