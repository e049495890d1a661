#include "Command.h"
#include "analysis/plans/UsableRewrites.h"
#include "core/jit/Rewriting.h"

#include <fmt/format.h>

namespace heddle {

namespace {

int run(const Invocation& invocation)
{
    const Project& project = invocation.project;
    if (!invocation.options.isSet("o"))
        return misuse("'rewrite' needs '-o OUT'");
    const bool mayReorder = invocation.options.isSet("reorder");
    std::optional<Plan> wanted;
    if (invocation.options.isSet("apply")) {
        const Result<Plan> plan = parsePlan(invocation.value("apply"));
        if (!plan)
            return misuse(plan.error().message);
        for (const Step& step : *plan) {
            if (const Status allowed = checkReordering(*step.rewrite, mayReorder); !allowed)
                return misuse(allowed.error().message);
        }
        wanted = *plan;
    }

    const Result<Rewritten> rewritten =
        rewrite(project, wanted, invocation.value("device"), invocation.stop, mayReorder);
    if (!rewritten)
        return fail(rewritten.error().message);
    for (const std::string& note : rewritten->notes)
        fmt::print(stderr, "{}: note: {}\n", project.path, note);
    for (const Diagnostic& refusal : rewritten->refusals)
        fmt::print(stderr, "{}: note: {}\n", refusal.range.place(), refusal.message);
    if (const Status written = writeExport(invocation.value("o"), rewritten->text, project.path, project.text);
        !written)
        return fail(written.error().message);

    for (const Rewritten::Applied& applied : rewritten->applied) {
        fmt::print("{}: {}: {}{}\n", applied.site.place(), applied.kernel, applied.plan,
                   applied.predictedGain ? fmt::format(" (predicted gain {:.1f}x)", *applied.predictedGain) : "");
    }
    if (rewritten->applied.empty())
        fmt::print("No rewrite {}, so {} is a copy of the source{}.\n", wanted ? "applies" : "is predicted to gain",
                   invocation.value("o"), rewritten->text == project.text ? "" : ", with launch functions");
    else if (!wanted)
        fmt::print("This choice is predicted for {}, not measured. 'heddle tune' measures.\n", rewritten->deviceName);
    return Succeeded;
}

} // namespace

const Command rewriteCommand{.name = "rewrite",
                             .takesInputs = true,
                             .valueOptions = {"o", "apply", "device"},
                             .switches = {"reorder"},
                             .run = run};

} // namespace heddle
