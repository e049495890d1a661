#include "Command.h"
#include "ProgressLine.h"
#include "analysis/plans/UsableRewrites.h"
#include "core/search/Tune.h"

#include <fmt/format.h>

namespace heddle {

namespace {

Result<TuneOptions> readOptions(const Invocation& invocation)
{
    TuneOptions options;
    for (const auto& [name, seconds] :
         {std::pair{"budget", &options.budgetSeconds}, {"kernel-timeout", &options.kernelTimeoutSeconds}}) {
        const Result<double> given = secondsOption(invocation, name, *seconds);
        if (!given)
            return given.error();
        *seconds = *given;
    }
    const std::string only = invocation.value("only");
    for (const std::string_view id :
         invocation.options.isSet("only") ? split(only, ',') : std::vector<std::string_view>())
        options.onlyRewrites.emplace_back(trimmed(id));
    options.mayReorder = invocation.options.isSet("reorder");
    if (const auto usable = usableRewrites(options.onlyRewrites, options.mayReorder); !usable)
        return usable.error();
    return options;
}

int run(const Invocation& invocation)
{
    const Project& project = invocation.project;
    const Result<TuneOptions> options = readOptions(invocation);
    if (!options)
        return misuse(options.error().message);
    const bool exports = invocation.options.isSet("o");
    if (const Status writable = exports ? checkWritable(invocation.value("o")) : Done{}; !writable)
        return fail(writable.error().message);

    ProgressLine progress;
    const TuneObserver observer{
        [&](const std::string& activity, double fraction) { progress.show(activity, fraction); },
        [&](const VariantResult& variant) { progress.note(variant); }};
    const Result<TuneReport> report = tune(project, *options, observer, invocation.stop);
    progress.clear();
    if (!report)
        return fail(report.error().message);

    fmt::print("{}", invocation.options.isSet("json") ? toJson(*report) : toText(*report));
    std::fflush(stdout);
    if (const Status written =
            exports ? writeExport(invocation.value("o"), report->exportText, project.path, project.text) : Done{};
        !written)
        return fail(written.error().message);
    if (report->finalCheck == FinalCheck::Failed)
        return fail(report->finalCheckDetail);
    if (!exports && report->exportText != project.text)
        fmt::print(stderr, "Nothing was written. Add '-o FILE' to keep the tuned source.\n");
    return Succeeded;
}

} // namespace

const Command tuneCommand{.name = "tune",
                          .valueOptions = {"o", "budget", "kernel-timeout", "only"},
                          .switches = {"reorder", "json"},
                          .run = run};

} // namespace heddle
