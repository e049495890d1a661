#include "Rewriting.h"

#include "VariantBuilder.h"
#include "analysis/plans/PredictedWinners.h"
#include "analysis/plans/UsableRewrites.h"
#include "analysis/rewrites/Export.h"
#include "core/analyze/DeviceChoice.h"
#include "core/analyze/Parsing.h"
#include "core/bare/Runnable.h"
#include "core/build/Flags.h"
#include "core/process/ChildProcess.h"

#include <algorithm>
#include <fmt/format.h>
#include <limits>

namespace heddle {

namespace {

struct Choice {
    Plan plan;
    std::optional<double> predictedGain;
};

using Refuse = std::function<void(const Step&, const Refusal&)>;

/// As much of `wanted` as is legal at the builder's site.
Plan legalPartOf(const Plan& wanted, VariantBuilder& builder, bool mayReorder, const Refuse& refuse)
{
    Plan steps;
    for (const Step& step : wanted) {
        const Status allowed = checkReordering(*step.rewrite, mayReorder);
        const Refusable<Offer> offer =
            allowed ? offerOf(*step.rewrite, *builder.drafts().of(steps)) : Refusal{{}, allowed.error().message};
        if (!offer) {
            refuse(step, offer.error());
            continue;
        }
        steps.push_back({step.rewrite, step.setting.empty() ? offer->settings.front() : step.setting});
        if (const Refusable<Draft>& next = builder.drafts().of(steps); !next) {
            refuse(step, next.error());
            steps.pop_back();
        }
    }
    if (steps.empty() || builder.await(steps))
        return steps;

    // Where the whole plan fails its checks, each step stays only if it passes them with those kept so far.
    Plan plan;
    for (const Step& step : steps) {
        plan.push_back(step);
        if (const Refusable<Variant> variant = builder.await(plan); !variant) {
            refuse(step, variant.error());
            plan.pop_back();
        }
    }
    return plan;
}

/// The best neighbour of the plan in which a thread does at most half as much; empty if there is none.
Plan withFewerItems(PlanSpace& space, Drafts& drafts, const Plan& plan)
{
    PredictedPlan best{{}, std::numeric_limits<double>::infinity()};
    for (const std::vector<PredictedPlan>& list : space.neighbours(plan)) {
        for (const PredictedPlan& one : list) {
            if (one.ms < best.ms && 2 * drafts.of(one.plan)->itemCount() <= drafts.of(plan)->itemCount())
                best = one;
        }
    }
    return best.plan;
}

/// The first of the predicted winners whose legal part still gains, and spills no more than the original.
Choice predictedChoice(PlanSpace& space, VariantBuilder& builder, const std::stop_token& stop, const Refuse& refuse)
{
    const auto spillsOf = [&](const Plan& plan) { return builder.await(plan)->binary->report.spillBytes; };
    for (const PredictedPlan& winner : predictedWinners(space, [&] { return stop.stop_requested(); })) {
        Plan plan = legalPartOf(winner.plan, builder, true, refuse);
        while (!plan.empty() && spillsOf(plan) > spillsOf({}))
            plan = legalPartOf(withFewerItems(space, builder.drafts(), plan), builder, true, refuse);
        if (isClearlyPredictedToGain(space, plan))
            return {plan, space.predicted(Plan()).ms / space.predicted(plan).ms};
    }
    return {};
}

} // namespace

Rewritten rewriteProgram(const ProgramPtr& program, const std::optional<Plan>& wanted, CompilePool& pool,
                         const Device& device, bool mayReorder, const std::stop_token& stop)
{
    Rewritten result{.program = program, .deviceName = device.name};
    std::vector<Draft> drafts;
    const HostTrace trace = traceHostCode(*program);
    for (const LaunchSite& site : program->sites) {
        const Refuse refuse = [&](const Step& step, const Refusal& refusal) {
            Diagnostic note{
                refusal.range ? refusal.range : site.launch->range,
                fmt::format("{} is not applied to '{}': {}", step.rewrite->id, site.kernel->name, refusal.reason)};
            const auto isSame = [&](const Diagnostic& other) {
                return other.range == note.range && other.message == note.message;
            };
            if (std::ranges::none_of(result.refusals, isSame))
                result.refusals.push_back(std::move(note));
        };
        const Draft original(*program, site, evidenceFromSource(site, trace));
        VariantBuilder builder(pool, original);
        Choice choice;
        if (wanted) {
            choice.plan = legalPartOf(*wanted, builder, mayReorder, refuse);
        } else if (!stop.stop_requested()) {
            CostModel model(device, launchFromSource(original, trace));
            PlanSpace space(builder.drafts(), model, *usableRewrites({}, mayReorder));
            choice = predictedChoice(space, builder, stop, refuse);
        }
        if (choice.plan.empty())
            continue;
        drafts.push_back(builder.await(choice.plan)->draft);
        result.applied.push_back(
            {site.launch->range, site.kernel->qualifiedName(), toString(choice.plan), choice.predictedGain});
    }
    result.text = exportDrafts(*program, drafts).text;
    return result;
}

Result<Rewritten> rewrite(const Project& project, const std::optional<Plan>& wanted, const std::string& deviceName,
                          const std::stop_token& stop, bool mayReorder)
{
    const Result<Toolchain> toolchain = findToolchain();
    const Result<Device> device = toolchain ? chooseDevice(deviceName, *toolchain) : toolchain.error();
    if (!device)
        return device.error();
    Parser parser;
    Result<ProgramPtr> program = parseProject(parser, project, *toolchain, device->architecture);
    // A file that launches its kernels needs no main to be rewritten.
    const bool hasLaunches = program && !(*program)->sites.empty() && project.inputs.isEmpty();
    const Result<Runnable> runnable = hasLaunches ? Runnable{project} : runnableOf(project);
    if (!runnable)
        return runnable.error();
    if (!runnable->driver.empty())
        program = parseProject(parser, runnable->project, *toolchain, device->architecture);
    if (!program || !(*program)->errors.empty())
        return program ? describeErrors(**program) : program.error();

    CompilePool pool(*toolchain, project, targetArchitectureOf(project, device->architecture), stop);
    Rewritten rewritten = rewriteProgram(*program, wanted, pool, *device, mayReorder, stop);
    if (stop.stop_requested())
        return cancelled;
    rewritten.text = runnable->withoutDriver(rewritten.text);
    rewritten.notes = runnable->notes;
    return rewritten;
}

} // namespace heddle
