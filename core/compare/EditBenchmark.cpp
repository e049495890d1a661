#include "EditBenchmark.h"

#include "analysis/support/Text.h"
#include "core/measure/Statistics.h"
#include "core/search/FinalRun.h"
#include "core/worker/Worker.h"

#include <QDeadlineTimer>
#include <QTemporaryDir>
#include <fmt/format.h>

namespace heddle {

namespace {

// Fewer runs cannot tell a gain from noise, whatever the budget.
constexpr int minRounds = 3;
constexpr int maxRounds = 9;
constexpr double buildsEnd = 0.3;

/// One of the two programs, and what its runs gave.
struct Entrant {
    std::string name;
    ProgramBuild build;
    VariantResult result;
    std::vector<double> elapsedMs;
    std::optional<ProgramRun> lastRun;

    Error about(const Error& error) const { return {fmt::format("The {} failed: {}", name, error.message)}; }
};

/// compareRuns() speaks of an export.
RunComparison inWordsOfAnEdit(RunComparison comparison)
{
    comparison.detail = comparison.check == FinalCheck::ReplayOnly
        ? replacedAll(comparison.detail, "only the replay checked its results", "its results cannot be checked")
        : replacedAll(comparison.detail, ", so the source is left as it was", "");
    comparison.detail = replacedAll(comparison.detail, "The export", "The edit");
    return comparison;
}

TuneReport reportOf(const Entrant& original, const Entrant& edit, const RunComparison& comparison)
{
    const bool isRight = comparison.check != FinalCheck::Failed;
    const Entrant& kept = isRight ? edit : original;
    SiteReport site{.kernel = original.result.kernel,
                    .plan = kept.result.plan,
                    .originalMs = original.result.medianMs(),
                    .tunedMs = kept.result.medianMs(),
                    .variants = {original.result, edit.result},
                    .notes = {"Each sample is the time in kernels of one whole run."}};
    for (const LaunchGroup& group : original.lastRun->capture.groups)
        site.launches += group.launches;
    return {.sites = {site},
            .exportText = kept.result.kernelText,
            .finalCheck = comparison.check,
            .finalCheckDetail = comparison.detail,
            .originalKernelMs = site.originalMs,
            .tunedKernelMs = site.tunedMs,
            .originalElapsedMs = medianOf(original.elapsedMs),
            .tunedElapsedMs = medianOf(kept.elapsedMs)};
}

} // namespace

Result<TuneReport> benchmarkEdit(const Project& project, const std::string& editedText, const TuneOptions& options,
                                 const TuneObserver& observer, const std::stop_token& stop)
{
    const Result<Toolchain> toolchain = findToolchain();
    const Result<Platform> platform = toolchain ? describePlatform(*toolchain, stop) : toolchain.error();
    if (!platform)
        return platform.error();
    if (!platform->deviceProblem.empty())
        return Error{"a benchmark needs a GPU: " + platform->deviceProblem};
    return benchmarkEditOn(platform->device.name, project, editedText, options, observer, stop);
}

Result<TuneReport> benchmarkEditOn(const std::string& device, const Project& project, const std::string& editedText,
                                   const TuneOptions& options, const TuneObserver& observer,
                                   const std::stop_token& stop)
{
    const Result<Toolchain> toolchain = findToolchain();
    const QTemporaryDir folder;
    if (!toolchain || !folder.isValid())
        return toolchain ? Error{"no temporary folder can be made: " + folder.errorString().toStdString()}
                         : toolchain.error();
    int folderCount = 0;
    const auto newFolder = [&] { return folder.filePath(QString::number(++folderCount)); };
    const auto entrant = [&](const std::string& name, std::string_view plan, const std::string& text) {
        return Entrant{name,
                       ProgramBuild(*toolchain, project, text, newFolder()),
                       {.kernel = "whole program",
                        .plan = std::string(plan),
                        .verdict = plan.empty() ? Verdict::Original : Verdict::Unclear,
                        .isFinalist = true,
                        .kernelText = text}};
    };
    const auto run = [&](const Entrant& one) {
        return runProgram(*toolchain, project, one.build.executable(),
                          {.kernelTimeoutSeconds = options.kernelTimeoutSeconds}, newFolder(), stop);
    };

    observer.progress("Building the original and the edit", 0);
    Entrant original = entrant("original", {}, project.text);
    Entrant edit = entrant("edit", editPlan, editedText);
    for (Entrant* one : {&original, &edit}) {
        if (const Status built = one->build.await(stop); !built)
            return stop.stop_requested() ? cancelled : one->about(built.error());
    }

    RunComparison comparison;
    const QDeadlineTimer budget(qint64(options.budgetSeconds * 1000));
    for (int round = 0; round < minRounds || (round < maxRounds && !budget.hasExpired()); ++round) {
        observer.progress("Running the original and the edit in turn", buildsEnd + (1 - buildsEnd) * round / maxRounds);
        for (Entrant* one : {&original, &edit}) {
            const Result<ProgramRun> ran = run(*one);
            if (!ran)
                return stop.stop_requested() ? cancelled : one->about(ran.error());
            one->result.samplesMs.push_back(ran->kernelMs());
            one->elapsedMs.push_back(ran->elapsedMs);
            one->lastRun = *ran;
        }
        // An edit with a race may be right once.
        if (round == 0 || comparison.check == FinalCheck::Same)
            comparison = inWordsOfAnEdit(compareRuns(*original.lastRun, *edit.lastRun, [&] { return run(original); }));
        if (comparison.check == FinalCheck::Failed) {
            edit.result.verdict = Verdict::Wrong;
            edit.result.detail = comparison.detail;
            break;
        }
        if (round + 1 >= minRounds)
            edit.result.verdict = compareTimes(edit.result.samplesMs, original.result.samplesMs);
        observer.measured(original.result);
        observer.measured(edit.result);
    }
    if (stop.stop_requested())
        return cancelled;
    TuneReport report = reportOf(original, edit, comparison);
    report.device = device;
    return report;
}

} // namespace heddle
