#include "Metrics.h"

#include <algorithm>
#include <array>
#include <fmt/format.h>

namespace heddle {

namespace {

constexpr size_t maxMainStalls = 3;
constexpr double minStallShare = 0.05;

struct RequestMetrics {
    const char* transactions;
    const char* requests;
};
constexpr RequestMetrics globalLoads{"l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum",
                                     "l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum"};
constexpr RequestMetrics globalStores{"l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum",
                                      "l1tex__t_requests_pipe_lsu_mem_global_op_st.sum"};
constexpr RequestMetrics sharedLoads{"l1tex__data_pipe_lsu_wavefronts_mem_shared_op_ld.sum",
                                     "smsp__inst_executed_op_shared_ld.sum"};
constexpr RequestMetrics sharedStores{"l1tex__data_pipe_lsu_wavefronts_mem_shared_op_st.sum",
                                      "smsp__inst_executed_op_shared_st.sum"};
constexpr const char* loadConflicts = "l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_ld.sum";
constexpr const char* storeConflicts = "l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_st.sum";
constexpr const char* l1HitPercent = "l1tex__t_sector_hit_rate.pct";
constexpr const char* l2HitPercent = "lts__t_sector_hit_rate.pct";
constexpr const char* dramBytes = "dram__bytes.sum";
constexpr const char* occupancyPercent = "sm__warps_active.avg.pct_of_peak_sustained_active";

struct StallReason {
    const char* id;
    const char* words;
};
constexpr auto stallReasons = std::to_array<StallReason>({
    {"long_scoreboard", "waiting for data from global or local memory"},
    {"short_scoreboard", "waiting for shared memory or a special function"},
    {"lg_throttle", "the queue for global and local memory is full"},
    {"mio_throttle", "the queue for shared memory and special functions is full"},
    {"tex_throttle", "the queue for textures, and on some cards double precision, is full"},
    {"math_pipe_throttle", "an arithmetic unit is busy"},
    {"wait", "waiting for the result of the previous instruction"},
    {"barrier", "waiting for other warps at a barrier"},
    {"membar", "waiting at a memory fence"},
    {"branch_resolving", "waiting for a branch's target"},
    {"no_instruction", "waiting for instructions to be fetched"},
    {"imc_miss", "waiting for constant memory or the kernel's arguments"},
    {"drain", "finished, and waiting for its stores"},
    {"dispatch_stall", "held back by the dispatcher"},
    {"sleeping", "asleep"},
    {"not_selected", "ready, but another warp went first"},
    {"misc", "other causes"},
});

std::string metricOf(const StallReason& reason)
{
    return fmt::format("smsp__warps_issue_stalled_{}.sum", reason.id);
}

/// `precision` is 'f' or 'd'.
std::string flopMetric(char precision, std::string_view operation)
{
    return fmt::format("smsp__sass_thread_inst_executed_op_{}{}_pred_on.sum", precision, operation);
}

constexpr std::array<std::pair<std::string_view, int>, 3> flopsByOperation{{{"add", 1}, {"mul", 1}, {"fma", 2}}};

std::optional<double> valueOf(const MetricValues& values, const std::string& metric)
{
    const auto found = values.find(metric);
    return found == values.end() ? std::nullopt : std::optional(found->second);
}

std::optional<double> quotientOf(std::optional<double> dividend, std::optional<double> divisor)
{
    return dividend && divisor && *divisor > 0 ? std::optional(*dividend / *divisor) : std::nullopt;
}

std::optional<double> flopsOf(const MetricValues& values, char precision)
{
    double flops = 0;
    for (const auto& [operation, each] : flopsByOperation) {
        const std::optional<double> count = valueOf(values, flopMetric(precision, operation));
        if (!count)
            return std::nullopt;
        flops += *count * each;
    }
    return flops;
}

} // namespace

std::vector<std::string> hardwareMetrics()
{
    std::vector<std::string> metrics{loadConflicts, storeConflicts, l1HitPercent,
                                     l2HitPercent,  dramBytes,      occupancyPercent};
    for (const RequestMetrics& kind : {globalLoads, globalStores, sharedLoads, sharedStores})
        metrics.insert(metrics.end(), {kind.transactions, kind.requests});
    for (const StallReason& reason : stallReasons)
        metrics.push_back(metricOf(reason));
    return metrics;
}

std::vector<std::string> flopMetrics()
{
    std::vector<std::string> metrics;
    for (const char precision : {'f', 'd'}) {
        for (const auto& [operation, each] : flopsByOperation)
            metrics.push_back(flopMetric(precision, operation));
    }
    return metrics;
}

LaunchFigures countedFigures(const MetricValues& values, double ms)
{
    const auto perRequest = [&](const RequestMetrics& kind) {
        return quotientOf(valueOf(values, kind.transactions), valueOf(values, kind.requests));
    };
    // The parts of a rate may come from different passes, which can push it past the whole.
    const auto rate = [&](const char* percent) {
        const std::optional<double> value = valueOf(values, percent);
        return value ? std::optional(std::min(*value / 100, 1.0)) : std::nullopt;
    };
    const std::optional<double> inLoads = valueOf(values, loadConflicts);
    const std::optional<double> inStores = valueOf(values, storeConflicts);
    return {.globalLoadSectorsPerRequest = perRequest(globalLoads),
            .globalStoreSectorsPerRequest = perRequest(globalStores),
            .sharedLoadWavefrontsPerRequest = perRequest(sharedLoads),
            .sharedStoreWavefrontsPerRequest = perRequest(sharedStores),
            .bankConflicts = inLoads && inStores ? std::optional(*inLoads + *inStores) : std::nullopt,
            .l1HitRate = rate(l1HitPercent),
            .l2HitRate = rate(l2HitPercent),
            .dramBytes = valueOf(values, dramBytes),
            .dramBytesPerSecond = quotientOf(valueOf(values, dramBytes), ms / 1000),
            .occupancy = rate(occupancyPercent),
            .singleFlops = flopsOf(values, 'f'),
            .doubleFlops = flopsOf(values, 'd')};
}

std::vector<Stall> mainStalls(const MetricValues& values)
{
    double totalCycles = 0;
    for (const StallReason& reason : stallReasons)
        totalCycles += valueOf(values, metricOf(reason)).value_or(0);
    std::vector<Stall> stalls;
    for (const StallReason& reason : stallReasons) {
        const double share = quotientOf(valueOf(values, metricOf(reason)), totalCycles).value_or(0);
        if (share >= minStallShare)
            stalls.push_back({reason.id, reason.words, share});
    }
    std::ranges::stable_sort(stalls, std::greater(), &Stall::share);
    stalls.resize(std::min(stalls.size(), maxMainStalls));
    return stalls;
}

} // namespace heddle
