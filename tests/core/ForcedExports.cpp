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

    std::vector<std::string> plans{
        "launch-shape=2",
        "launch-shape=1024",
        "restrict,accumulator,unroll,launch-shape",
        "accumulator,read-only,unroll=2,axis-order,launch-shape=4",
        "specialise,pad,restrict,accumulator,constant,private-atomics,coarsen,merge-threads",
        "accumulator,loop-to-grid,unroll=fixed,coarsen,stage=8x2,launch-bounds",
        "accumulator,loop-to-grid,unflatten,coarsen=4x4,vector,stage",
        "accumulator,carry,launch-shape=8,stage",
        "unflatten,unroll=fixed,coarsen=2x4,launch-shape=8x4,interior,halo",
        "specialise,coarsen,merge-threads,merge-blocks,vector,transpose-tile,interior,persistent=256",
        "accumulator,unroll=2,axis-order,coarsen=2x4,merge-threads=x2"};
    // Reordering keeps the bits only where no sum is ever rounded, which such a program says of itself.
    const bool hasExactSums = project.text.contains("// sums: exact");
    if (hasExactSums)
        plans.insert(plans.end(),
                     {"accumulator,split-sum=8,unroll=2", "loop-to-grid,private-atomics,private-sums=32,coarsen"});
    for (const Rewrite* rewrite : allRewrites()) {
        if (hasExactSums || !rewrite->reorders)
            plans.emplace_back(rewrite->id);
    }
    CompilePool pool(toolchain, project, architecture, {});
    std::vector<Rewritten> exports;
    for (const std::string& plan : plans) {
        Rewritten rewritten = rewriteProgram(program, *parsePlan(plan), pool, defaultDevice(), hasExactSums);
        if (rewritten.text != project.text && !std::ranges::contains(exports, rewritten.text, &Rewritten::text))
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
