#include "Checks.h"

#include <algorithm>

namespace heddle {

std::span<const Check> allChecks()
{
    static constexpr Check checks[] = {
        {"write-race", findWriteRaces},
        {"divergent-barrier", findDivergentBarriers},
        {"strided-access", findStridedAccesses},
        {"misaligned-access", findMisalignedAccesses},
        {"bank-conflict", findBankConflicts},
        {"serialized-constant", findSerializedConstants},
        {"global-accumulator", findGlobalAccumulators},
        {"missed-reuse", findMissedReuse},
        {"contended-atomic", findContendedAtomics},
        {"divergent-branch", findDivergentBranches},
        {"double-literal", findDoubleLiterals},
        {"local-array", findLocalArrays},
        {"register-spills", findRegisterSpills},
        {"too-few-threads", findTooFewThreads},
        {"partial-warps", findPartialWarps},
        {"low-occupancy", findLowOccupancy},
    };
    return checks;
}

std::vector<Finding> runChecks(const KernelModel& model)
{
    std::vector<Finding> findings;
    for (const Check& check : allChecks()) {
        for (Finding& finding : check.run(model)) {
            finding.id = check.id;
            // A helper that is called twice has its faults once.
            const bool isRepeat = std::ranges::any_of(findings, [&](const Finding& earlier) {
                return earlier.id == finding.id && earlier.range == finding.range && earlier.message == finding.message;
            });
            if (!isRepeat)
                findings.push_back(std::move(finding));
        }
    }
    const SourceFile* home = model.analysis.kernel->range.file;
    std::ranges::stable_sort(findings, {}, [&](const Finding& finding) {
        return std::pair(finding.range.file == home, finding.range.line());
    });
    return findings;
}

} // namespace heddle
