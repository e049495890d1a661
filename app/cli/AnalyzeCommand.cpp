#include "Command.h"
#include "core/analyze/AnalyzeArguments.h"
#include "core/analyze/Parsing.h"
#include "core/report/AnalysisReport.h"

#include <fmt/format.h>

namespace heddle {

namespace {

Result<AnalyzeOptions> readOptions(const Invocation& invocation)
{
    Result<AnalyzeOptions> options = parseLaunchOptions(invocation.options);
    if (options)
        options->device = invocation.value("device");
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
