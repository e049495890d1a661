#include "Command.h"
#include "core/build/Doctor.h"

#include <fmt/format.h>

namespace heddle {

namespace {

int run(const Invocation&)
{
    bool canAnalyze = true;
    bool canTune = true;
    for (const Requirement& requirement : checkRequirements()) {
        fmt::print("{:<8} {:<14} {}\n", requirement.isMet ? "found" : "MISSING", requirement.name, requirement.found);
        if (requirement.isMet)
            continue;
        fmt::print("{:<23} {}\n", "", requirement.remedy);
        canTune = false;
        canAnalyze = canAnalyze && requirement.isOnlyForTuning;
    }
    fmt::print("\n{}\n",
               canTune          ? "Everything works here."
                   : canAnalyze ? "Analysis and rewriting work here. Tuning does not."
                                : "Heddle cannot work here yet.");
    return canAnalyze ? Succeeded : Failed;
}

} // namespace

const Command doctorCommand{.name = "doctor", .takesFile = false, .run = run};

} // namespace heddle
