#include "ForcedExports.h"

#include "core/analyze/DeviceChoice.h"
#include "core/analyze/Parsing.h"
#include "core/jit/CompilePool.h"
#include "tests/support/Fixtures.h"

#include <algorithm>

namespace heddle::test {

QStringList programsToRewrite()
{
    QStringList paths = programsIn("tests/programs/traps") + programsIn("tests/programs/shapes")
        + programsIn("tests/programs/workloads");
    paths.removeIf([](const QString& path) { return path.endsWith("kernel_only.cu"); });
    return paths;
}

std::vector<Rewritten> forcedExportsOf(const QString& path)
{
    const Toolchain toolchain = *findToolchain();
    const int architecture = chooseDevice("", toolchain)->architecture;
    const Project project{path.toStdString(), contentsOf(path)};
    Parser parser;
    const ProgramPtr program = *parseProject(parser, project, toolchain, architecture);
    if (!program->errors.empty())
        qFatal("%s", describeErrors(*program).message.c_str());

    std::vector<std::string> plans{"launch-shape=2",
                                   "launch-shape=1024",
                                   "restrict,accumulator,unroll,launch-shape",
                                   "accumulator,read-only,unroll=2,axis-order,launch-shape=4",
                                   "specialise,pad,restrict,accumulator,private-atomics,coarsen,merge-threads",
                                   "accumulator,loop-to-grid,unroll=fixed,coarsen,stage=8x2,launch-bounds",
"accumulator,carry,launch-shape=8,stage",
"specialise,coarsen,merge-threads,merge-blocks,vector,transpose-tile,interior,persistent=256",
"unroll=fixed,coarsen=2x2,launch-shape=8x4,interior,halo",
                                   "accumulator,unroll=2,axis-order,coarsen=2x4,merge-threads=x2"};
    for (const Rewrite* rewrite : allRewrites())
        plans.emplace_back(rewrite->id);
    CompilePool pool(toolchain, project, architecture, {});
    std::vector<Rewritten> exports;
    for (const std::string& plan : plans) {
        Rewritten rewritten = rewriteProgram(program, *parsePlan(plan), pool);
        if (rewritten.text != project.text && std::ranges::count(exports, rewritten.text, &Rewritten::text) == 0)
            exports.push_back(std::move(rewritten));
    }
    return exports;
}

QString describe(const Rewritten& rewritten)
{
    QStringList parts;
    for (const Rewritten::Applied& applied : rewritten.applied)
        parts << QString::fromStdString(applied.kernel + ": " + applied.plan);
    return parts.join("; ");
}

QString gpuProblem()
{
    return QString::fromStdString(describePlatform(*findToolchain())->deviceProblem);
}

} // namespace heddle::test
