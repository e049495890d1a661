#include "AccessCosts.h"

#include <algorithm>
#include <fmt/format.h>

namespace heddle {

namespace {

double transactionsOf(const AccessAnalysis& access)
{
    return access.sectorsPerRequest.value_or(access.wavefrontsPerRequest.value_or(0));
}

double idealOf(const AccessAnalysis& access)
{
    return access.idealSectorsPerRequest.value_or(access.idealWavefrontsPerRequest.value_or(0));
}

} // namespace

std::map<int, LineCost> lineCostsOf(const Analysis& analysis)
{
    std::map<int, LineCost> costs;
    for (const KernelAnalysis& kernel : analysis.kernels) {
        double total = 0;
        for (const AccessAnalysis& access : kernel.accesses)
            total += access.requests * transactionsOf(access);
        // Kernels may share a line, through a callee or a template: it shows its greatest share.
        std::map<int, double> shares;
        for (const AccessAnalysis& access : kernel.accesses) {
            const double transactions = transactionsOf(access);
            if (access.range.file != &analysis.program->mainFile() || transactions <= 0 || total <= 0)
                continue;
            LineCost& cost = costs[access.range.line()];
            cost.perRequest = std::max(cost.perRequest, transactions);
            cost.share = std::max(cost.share, shares[access.range.line()] += access.requests * transactions / total);
            cost.isWasteful = cost.isWasteful || access.pattern == AccessAnalysis::Pattern::Strided
                || access.pattern == AccessAnalysis::Pattern::BankConflict;
        }
    }
    return costs;
}

const AccessAnalysis* costliestAccessOf(const KernelAnalysis& kernel)
{
    const auto costliest = std::ranges::max_element(kernel.accesses, {}, [](const AccessAnalysis& access) {
        return std::tuple(access.sample.has_value(), access.requests * (transactionsOf(access) - idealOf(access)),
                          access.requests * transactionsOf(access));
    });
    return costliest == kernel.accesses.end() ? nullptr : &*costliest;
}

std::string describeAccess(const AccessAnalysis& access)
{
    std::string text = fmt::format("{}\n{} {} of {} B a lane, predicted: {}", access.text, toString(access.space),
                                   toString(access.kind), access.bytes, toString(access.pattern));
    if (access.laneStrideBytes)
        text += fmt::format("\nNeighbouring lanes are {} B apart", *access.laneStrideBytes);
    if (transactionsOf(access) > 0) {
        text +=
            fmt::format("\n{} a request: {:.3g}, where {:.3g} would do",
                        access.sectorsPerRequest ? "Sectors" : "Wavefronts", transactionsOf(access), idealOf(access));
    }
    text +=
        fmt::format("\nRequests in the launch: {:.0f}{}", access.requests, access.isCountAssumed ? ", assumed" : "");
    if (access.inBlock && access.inBlock->reuse >= 2)
        text += fmt::format("\nA block comes back to each element {:.0f} times", access.inBlock->reuse);
    if (!access.assumptions.empty())
        text += fmt::format("\nAssumes {}", fmt::join(access.assumptions, ", "));
    return text;
}

} // namespace heddle
