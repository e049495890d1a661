#include "Profile.h"

#include "SiteProfiler.h"
#include "core/bare/Runnable.h"

#include <algorithm>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace heddle {

namespace {

constexpr Worker::Seconds ceilingsDeadline{120};
constexpr double captureEnds = 0.4;
constexpr double ceilingsEnd = 0.5;

Result<std::vector<const Target*>> chooseTargets(const std::vector<Target>& targets, const std::string& name)
{
    std::vector<const Target*> chosen;
    std::set<std::string> launched;
    for (const Target& target : targets) {
        const Function& kernel = target.kernel();
        launched.insert(kernel.qualifiedName());
        if (name.empty() || name == kernel.name || name == kernel.scope + kernel.name || name == kernel.qualifiedName())
            chosen.push_back(&target);
    }
    if (chosen.empty())
        return Error{fmt::format("the program launched no kernel '{}', only {}", name, fmt::join(launched, ", "))};
    return chosen;
}

} // namespace

Result<ProfileReport> profile(const Project& project, const ProfileOptions& options,
                              const CapturedProgram::Progress& progress, const std::stop_token& stop)
{
    const Result<Runnable> runnable = runnableOf(project);
    if (!runnable)
        return runnable.error();
    CapturedProgram captured(runnable->project, stop);
    const auto captureProgress = [&](const std::string& activity, double fraction) {
        progress(activity, fraction * captureEnds);
    };
    if (const Status status = captured.capture("profiling", options.kernelTimeoutSeconds, captureProgress); !status)
        return status.error();
    const Result<std::vector<const Target*>> targets = chooseTargets(captured.targets(), options.onlyKernel);
    if (!targets)
        return targets.error();

    progress("Measuring the device's ceilings", captureEnds);
    const auto ceilings = Worker(captured.toolchain()).ask(MeasureCeilings{}, ceilingsDeadline, stop);
    if (!ceilings)
        return stop.stop_requested() ? cancelled
                                     : Error{"the device's ceilings cannot be measured: " + ceilings.error().message};

    ProfileReport report{.path = project.path, .device = captured.gpu().name, .ceilings = *ceilings};
    SiteProfiler profiler(captured, runnable->project, options, *ceilings, stop);
    for (const Target* target : *targets) {
        progress("Profiling " + target->kernel().qualifiedName(),
                 ceilingsEnd + (1 - ceilingsEnd) * double(report.sites.size()) / double(targets->size()));
        report.sites.push_back(profiler.profile(*target));
        if (stop.stop_requested())
            return cancelled;
    }
    report.sites.front().notes.append_range(runnable->notes);
    report.counterProblem = profiler.counterProblem();
    return report;
}

} // namespace heddle
