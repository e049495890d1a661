#include "Command.h"
#include "core/analyze/Parsing.h"
#include "core/report/AnalysisReport.h"

#include <algorithm>
#include <fmt/format.h>

namespace heddle {

namespace {

std::optional<Dim3> readShape(const QString& text)
{
    const QStringList sizes = text.split('x');
    Dim3 shape{1, 1, 1};
    for (int axis = 0; axis < std::min<qsizetype>(sizes.size(), 3); ++axis)
        shape[axis] = sizes[axis].toUInt();
    return sizes.size() <= 3 && std::ranges::count(shape, 0) == 0 ? std::optional(shape) : std::nullopt;
}

Result<AnalyzeOptions> readOptions(const Invocation& invocation)
{
    AnalyzeOptions options{.device = invocation.value("device")};
    for (const auto& [name, shape] : {std::pair{"grid", &options.grid}, {"block", &options.block}}) {
        if (invocation.options.isSet(name) && !(*shape = readShape(invocation.options.value(name))))
            return Error{fmt::format("--{} takes sizes such as 256 or 32x8, not '{}'", name, invocation.value(name))};
    }
    for (const QString& size : invocation.options.values("size")) {
        bool isNumber = false;
        options.sizes[size.section('=', 0, 0).toStdString()] = size.section('=', 1).toLongLong(&isNumber);
        if (!isNumber)
            return Error{
                fmt::format("--size takes a name and a whole number, such as n=4096, not '{}'", size.toStdString())};
    }
    if (invocation.options.isSet("json") && invocation.options.isSet("sarif"))
        return Error{"give --json or --sarif, not both"};
    return options;
}

int run(const Invocation& invocation)
{
    const Result<AnalyzeOptions> options = readOptions(invocation);
    if (!options)
        return misuse(options.error().message);
    Analyzer analyzer;
    Result<Analysis> analysis = analyzer.analyze(invocation.project, *options);
    if (!analysis || !analysis->program->errors.empty())
        return fail((analysis ? describeErrors(*analysis->program) : analysis.error()).message);
    if (!invocation.options.isSet("no-compile"))
        analysis = analyzer.withCompilerReports(*analysis, invocation.project, invocation.stop);
    if (invocation.stop.stop_requested())
        return fail("cancelled");

    for (const Diagnostic& note : analysis->notes)
        fmt::print(stderr, "{}: note: {}\n", note.range.place(), note.message);
    const QCommandLineParser& given = invocation.options;
    fmt::print("{}",
               given.isSet("json")        ? toJson(*analysis)
                   : given.isSet("sarif") ? toSarif(*analysis)
                                          : toText(*analysis));
    return Succeeded;
}

} // namespace

const Command analyzeCommand{.name = "analyze",
                             .valueOptions = {"device", "size", "grid", "block"},
                             .switches = {"json", "sarif", "no-compile"},
                             .run = run};

} // namespace heddle
