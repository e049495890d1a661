#include "Command.h"
#include "ProgressLine.h"
#include "core/profile/Profile.h"

#include <algorithm>
#include <fmt/format.h>

namespace heddle {

namespace {

Result<ProfileOptions> readOptions(const Invocation& invocation)
{
    ProfileOptions options{.onlyKernel = invocation.value("kernel")};
    const Result<double> timeout = secondsOption(invocation, "kernel-timeout", options.kernelTimeoutSeconds);
    if (!timeout)
        return timeout.error();
    options.kernelTimeoutSeconds = *timeout;
    if (invocation.options.isSet("apply")) {
        const Result<Plan> plan = parsePlan(invocation.value("apply"));
        if (!plan)
            return plan.error();
        options.plan = *plan;
    }
    return options;
}

int run(const Invocation& invocation)
{
    const Result<ProfileOptions> options = readOptions(invocation);
    if (!options)
        return misuse(options.error().message);

    ProgressLine progress;
    const auto show = [&](const std::string& activity, double fraction) { progress.show(activity, fraction); };
    const Result<ProfileReport> report = profile(invocation.project, *options, show, invocation.stop);
    progress.clear();
    if (!report)
        return fail(report.error().message);

    fmt::print("{}", invocation.options.isSet("json") ? toJson(*report) : toText(*report));
    std::fflush(stdout);
    if (std::ranges::all_of(report->sites, [](const SiteProfile& site) { return site.variants.empty(); }))
        return fail("no launch could be replayed");
    return Succeeded;
}

} // namespace

const Command profileCommand{.name = "profile",
                             .takesInputs = true,
                             .valueOptions = {"kernel", "apply", "kernel-timeout"},
                             .switches = {"json"},
                             .run = run};

} // namespace heddle
