#include "Command.h"
#include "ProgressLine.h"
#include "analysis/plans/UsableRewrites.h"
#include "core/compare/EditBenchmark.h"
#include "core/lessons/Lesson.h"
#include "core/report/SavedReport.h"

#include <QFileInfo>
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

/// What is measured: a search on the project, or else one edit of it.
struct Subject {
    Project project;
    std::optional<std::string> edit;
};

Result<Subject> readSubject(const Invocation& invocation, TuneOptions& options)
{
    Subject subject{invocation.project};
    if (subject.project.path.ends_with(lessonSuffix)) {
        const Result<Lesson> lesson = readLesson(subject.project.path);
        if (!lesson)
            return lesson.error();
        subject.project.path = lesson->sourcePath;
        subject.project.text = lesson->source;
        options.onlyRewrites = lesson->rewrites;
        if (lesson->rewrites.empty())
            subject.edit = lesson->changedSource;
    } else if (invocation.options.isSet("edit")) {
        const Result<std::string> edit = readSource(invocation.value("edit"));
        if (!edit)
            return edit.error();
        subject.edit = *edit;
    }
    return subject;
}

Status checkOutputs(const Invocation& invocation)
{
    for (const char* name : {"o", "report"}) {
        if (Status writable = invocation.options.isSet(name) ? checkWritable(invocation.value(name)) : Done{};
            !writable)
            return writable;
    }
    if (invocation.options.isSet("report") && !invocation.value("report").ends_with(reportSuffix))
        return Error{fmt::format("{}: a report's name must end with {}", invocation.value("report"), reportSuffix)};
    return Done{};
}

Status saveReport(const Invocation& invocation, Project project, const TuneReport& report)
{
    // A lesson's recording is handed around with it, and need not tell where it was made.
    const QFileInfo source(QString::fromStdString(project.path));
    const bool isLesson = invocation.project.path.ends_with(lessonSuffix);
    project.path = (isLesson ? source.fileName() : source.absoluteFilePath()).toStdString();
    return writeAtomically(invocation.value("report"), encodeReport(newReport(std::move(project), report)));
}

int run(const Invocation& invocation)
{
    Result<TuneOptions> options = readOptions(invocation);
    if (!options)
        return misuse(options.error().message);
    if (invocation.project.path.ends_with(lessonSuffix)
        && (invocation.options.isSet("edit") || invocation.options.isSet("only")))
        return misuse("a lesson says itself what is measured, so it takes neither --edit nor --only");
    const bool exports = invocation.options.isSet("o");
    if (const Status writable = checkOutputs(invocation); !writable)
        return fail(writable.error().message);
    const Result<Subject> subject = readSubject(invocation, *options);
    if (!subject)
        return fail(subject.error().message);
    const Project& project = subject->project;

    ProgressLine progress;
    const TuneObserver observer{
        [&](const std::string& activity, double fraction) { progress.show(activity, fraction); },
        [&](const VariantResult& variant) { progress.note(variant); }};
    const Result<TuneReport> report = subject->edit
        ? benchmarkEdit(project, *subject->edit, *options, observer, invocation.stop)
        : tune(project, *options, observer, invocation.stop);
    progress.clear();
    if (!report)
        return fail(report.error().message);

    fmt::print("{}", invocation.options.isSet("json") ? toJson(*report) : toText(*report));
    std::fflush(stdout);
    if (const Status written =
            exports ? writeExport(invocation.value("o"), report->exportText, project.path, project.text) : Done{};
        !written)
        return fail(written.error().message);
    const bool saves = invocation.options.isSet("report");
    if (const Status written = saves ? saveReport(invocation, project, *report) : Done{}; !written)
        return fail(written.error().message);
    if (report->finalCheck == FinalCheck::Failed)
        return fail(report->finalCheckDetail);
    if (!exports && !saves && !subject->edit && report->exportText != project.text)
        fmt::print(stderr, "Nothing was written. Add '-o FILE' to keep the tuned source.\n");
    return Succeeded;
}

} // namespace

const Command tuneCommand{.name = "tune",
                          .takesInputs = true,
                          .valueOptions = {"o", "report", "edit", "budget", "kernel-timeout", "only"},
                          .switches = {"reorder", "json"},
                          .run = run};

} // namespace heddle
