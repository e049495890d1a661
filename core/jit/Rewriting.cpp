#include "Rewriting.h"

#include "VariantBuilder.h"
#include "analysis/rewrites/Export.h"
#include "analysis/rewrites/PredictedPlan.h"
#include "core/analyze/DeviceChoice.h"
#include "core/analyze/Parsing.h"
#include "core/build/Flags.h"
#include "core/process/ChildProcess.h"

#include <fmt/format.h>

namespace heddle {

Rewritten rewriteProgram(const ProgramPtr& program, const std::optional<Plan>& wanted, CompilePool& pool)
{
    Rewritten result{.program = program};
    std::vector<Draft> drafts;
    for (const LaunchSite& site : program->sites) {
        const auto refuse = [&](const Step& step, const Refusal& refusal) {
            result.refusals.push_back(
                {refusal.range ? refusal.range : site.launch->range,
                 fmt::format("{} is not applied to '{}': {}", step.rewrite->id, site.kernel->name, refusal.reason)});
        };
        Plan steps;
        const Draft original(*program, site);
        Draft draft = original;
        for (const Step& step : wanted ? *wanted : predictedPlan(*program, site)) {
            const Refusable<Draft> next = applyStep(draft, step);
            if (!next) {
                refuse(step, next.error());
                continue;
            }
            steps.push_back(
                {step.rewrite, step.setting.empty() ? offerOf(*step.rewrite, draft)->settings.front() : step.setting});
            draft = *next;
        }
        if (steps.empty())
            continue;

        // Where the whole plan fails its checks, each step stays only if it passes them with those kept so far.
        VariantBuilder builder(pool, original);
        Plan plan = builder.await(steps) ? steps : Plan();
        for (const Step& step : plan.empty() ? steps : Plan()) {
            plan.push_back(step);
            if (const Refusable<Variant> variant = builder.await(plan); !variant) {
                refuse(step, variant.error());
                plan.pop_back();
            }
        }
        if (plan.empty())
            continue;
        drafts.push_back(builder.await(plan)->draft);
        result.applied.push_back({site.launch->range, site.kernel->qualifiedName(), toString(plan)});
    }
    result.text = exportDrafts(*program, drafts).text;
    return result;
}

Result<Rewritten> rewrite(const Project& project, const std::optional<Plan>& wanted, const std::string& deviceName,
                          const std::stop_token& stop)
{
    const Result<Toolchain> toolchain = findToolchain();
    const Result<Device> device = toolchain ? chooseDevice(deviceName, *toolchain) : toolchain.error();
    if (!device)
        return device.error();
    Parser parser;
    const Result<ProgramPtr> program = parseProject(parser, project, *toolchain, device->architecture);
    if (!program || !(*program)->errors.empty())
        return program ? describeErrors(**program) : program.error();

    CompilePool pool(*toolchain, project, targetArchitectureOf(project, device->architecture), stop);
    Rewritten rewritten = rewriteProgram(*program, wanted, pool);
    rewritten.deviceName = device->name;
    if (stop.stop_requested())
        return cancelled;
    return rewritten;
}

} // namespace heddle
