#include "ProfileReport.h"
#include "core/measure/Statistics.h"

#include <array>
#include <fmt/format.h>

namespace heddle {

namespace {

// Closer than this to its roof, a kernel is as near as the ceilings can tell.
constexpr double noticeableGain = 1.05;

/// `12.3 GB/s`
std::string scaled(double value, std::string_view unit)
{
    constexpr std::array prefixes{"", "k", "M", "G", "T", "P"};
    size_t prefix = 0;
    for (; value >= 999.5 && prefix + 1 < prefixes.size(); ++prefix)
        value /= 1000;
    return fmt::format("{:.3g} {}{}", value, prefixes[prefix], unit);
}

struct FigureRow {
    const char* label;
    std::optional<double> LaunchFigures::* figure;
    std::string (*print)(double);
};

std::string mean(double value)
{
    return fmt::format("{:.2f}", value);
}

std::string percent(double share)
{
    return fmt::format("{:.0f}%", share * 100);
}

std::string flops(double count)
{
    return scaled(count, "flop");
}

constexpr auto rows = std::to_array<FigureRow>({
    {"global loads, sectors a request", &LaunchFigures::globalLoadSectorsPerRequest, mean},
    {"global stores, sectors a request", &LaunchFigures::globalStoreSectorsPerRequest, mean},
    {"shared loads, wavefronts a request", &LaunchFigures::sharedLoadWavefrontsPerRequest, mean},
    {"shared stores, wavefronts a request", &LaunchFigures::sharedStoreWavefrontsPerRequest, mean},
    {"bank conflicts", &LaunchFigures::bankConflicts, [](double count) { return fmt::format("{:.0f}", count); }},
    {"occupancy, achieved and theoretical", &LaunchFigures::occupancy, percent},
    {"L1 hit rate", &LaunchFigures::l1HitRate, percent},
    {"L2 hit rate", &LaunchFigures::l2HitRate, percent},
    {"DRAM traffic", &LaunchFigures::dramBytes, [](double bytes) { return scaled(bytes, "B"); }},
    {"DRAM throughput", &LaunchFigures::dramBytesPerSecond, [](double rate) { return scaled(rate, "B/s"); }},
    {"single precision", &LaunchFigures::singleFlops, flops},
    {"double precision", &LaunchFigures::doubleFlops, flops},
});

std::string tableOf(const VariantProfile& variant)
{
    const auto line = [](std::string_view label, std::string_view measured, std::string_view predicted) {
        return fmt::format("    {:<36} {:>12} {:>12}\n", label, measured, predicted);
    };
    std::string text = line("", "measured", "predicted");
    for (const auto& [label, measured, predicted] : figureLinesOf(variant))
        text += line(label, measured.empty() ? "-" : measured, predicted.empty() ? "-" : predicted);
    return text;
}

std::string verdictOf(const Roofline& roofline)
{
    constexpr std::array roofs{"DRAM bandwidth", "the single-precision rate", "the double-precision rate",
                               "the cost of a launch"};
    return fmt::format(
        "    Roofline, from measurements: {} binds, at {:.4f} ms.\n      {}\n", roofs.at(size_t(roofline.roof)),
        roofline.floorMs,
        roofline.maxGain < noticeableGain
            ? "It runs at that roof: only less work would make it faster."
            : fmt::format("At most {:.2f}x is left to gain with the same flops and DRAM bytes.", roofline.maxGain));
}

std::string describe(const VariantProfile& variant)
{
    std::string text = fmt::format("  {}: grid {}, block {}, {} registers (from the compiler)\n",
                                   variant.plan.empty() ? "original" : variant.plan, toString(variant.grid),
                                   toString(variant.block), variant.registers);
    text += tableOf(variant);
    if (!variant.stalls.empty())
        text += "    Why warps stall, measured:\n";
    for (const Stall& stall : variant.stalls)
        text += fmt::format("      {:>4}  {}\n", percent(stall.share), stall.words);
    return variant.roofline ? text + verdictOf(*variant.roofline) : text;
}

std::string describe(const SiteProfile& site, const std::string& path)
{
    std::string text = fmt::format("\n{}:{}: {}: {} launch{}, {:.4f} ms measured in the program\n", path, site.line,
                                   site.kernel, site.launches, site.launches == 1 ? "" : "es", site.totalMs);
    if (!site.variants.empty())
        text += fmt::format("  One launch is replayed, with L2 {}.\n", site.isCacheWarm ? "warm" : "flushed");
    for (const VariantProfile& variant : site.variants)
        text += describe(variant);
    for (const std::string& note : site.notes)
        text += fmt::format("  note: {}\n", note);
    return text;
}

} // namespace

std::vector<FigureLine> figureLinesOf(const VariantProfile& variant)
{
    std::vector<FigureLine> lines;
    if (!variant.samplesMs.empty()) {
        lines.push_back({fmt::format("time, median of {}", variant.samplesMs.size()),
                         fmt::format("{:.4f} ms", medianOf(variant.samplesMs))});
    }
    for (const FigureRow& row : rows) {
        const std::optional<double>& measured = variant.measured.*row.figure;
        const std::optional<double>& predicted = variant.predicted.*row.figure;
        if (measured || predicted)
            lines.push_back({row.label, measured ? row.print(*measured) : "", predicted ? row.print(*predicted) : ""});
    }
    return lines;
}

std::string CounterProblem::remedy() const
{
    return lacksPermission
        ? "Run as root, or have an administrator put 'options nvidia NVreg_RestrictProfilingToAdminUsers=0' in a file "
          "under /etc/modprobe.d and reboot. A container also needs --cap-add=SYS_ADMIN."
        : "Counters need CUPTI, and a GPU that no other profiler or monitor holds. Sandboxes and virtual GPUs often "
          "hide them.";
}

std::string toText(const ProfileReport& report)
{
    const Ceilings& ceilings = report.ceilings;
    std::string text = fmt::format("Every measurement is from {}.\nIts measured ceilings: copy {}, single precision "
                                   "{}, double precision {}, an empty launch {:.4f} ms.\n",
                                   report.device, scaled(ceilings.copyBytesPerSecond, "B/s"),
                                   scaled(ceilings.singleFlopsPerSecond, "flop/s"),
                                   scaled(ceilings.doubleFlopsPerSecond, "flop/s"), ceilings.emptyLaunchMs);
    for (const SiteProfile& site : report.sites)
        text += describe(site, report.path);
    if (const std::optional<CounterProblem>& problem = report.counterProblem)
        text +=
            fmt::format("\nNo counters were read, since {} ({}).\n{}\n",
                        problem->lacksPermission ? "this user may not read them" : "the profiler does not work here",
                        problem->reason, problem->remedy());
    return text;
}

} // namespace heddle
