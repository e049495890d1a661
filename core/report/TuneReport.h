#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace heddle {

enum class Verdict : uint8_t {
    Original,
    Faster,
    Slower,
    Same,
    Unclear,
    Wrong, ///< its results differ
    Refused, ///< it would round differently, or could not be built
    Crashed,
    TimedOut,
};

std::string toString(Verdict verdict);

/// One plan, measured by replaying captured launches.
struct VariantResult {
    int site = 0; ///< index into TuneReport::sites
    std::string kernel;
    std::string plan; ///< as `--apply` takes it; empty for the original. A later result replaces an earlier one.
    Verdict verdict = Verdict::Unclear;
    std::string detail; ///< the reason, where it has no samples
    std::vector<double> samplesMs;
    bool isFinalist = false; ///< measured afresh, interleaved with the original
    int registers = 0;
    int64_t sharedBytes = 0; ///< static, as the compiler reports it
    std::string kernelText; ///< the kernel's definition under this plan, with the original's name

    double medianMs() const;
};

struct RefusalReport {
    std::string rewrite;
    int line = 0;
    std::string reason;
};

/// What one step of the winning plan gives on top of those before it, measured. The factors of all its steps multiply
/// to the plan's gain in replays.
struct RewriteShare {
    std::string step; ///< `coarsen=4x8`; several, where the plan could not be measured between them
    double factor = 1;
};

/// The least work that the replayed launch needs, predicted from the source. Zero where it is not known.
struct LaunchWork {
    double bytes = 0; ///< to and from device memory
    double flops = 0;
    double peakFlopsPerSecond = 0; ///< of the device, in the kernel's precision
    double peakBytesPerSecond = 0;
};

/// What came of one launch site, or of several that could not be told apart.
struct SiteReport {
    std::string kernel;
    int line = 0;
    int64_t launches = 0;
    std::string plan; ///< what the export uses; empty if it is left as it was
    double originalMs = 0; ///< all its launches, in the program
    double tunedMs = 0;
    bool isCacheWarm = false; ///< in replays
    std::vector<VariantResult> variants; ///< the original first
    std::vector<RewriteShare> shares;
    LaunchWork work;
    std::vector<RefusalReport> refusals;
    std::vector<std::string> notes;
    /// Measured, where the plan reorders floating-point arithmetic: the largest relative difference from the original.
    std::optional<double> reorderError;
};

enum class FinalCheck : uint8_t {
    Unchanged, ///< nothing was gained, so the export is the source
    Same, ///< the export was built and run, and gave the same results
    ReplayOnly, ///< it was built and run, but the program gives nothing that can be compared
    Failed, ///< it did not build or gave other results, so the export is the source
};

struct TuneReport {
    std::string device;
    std::vector<SiteReport> sites;
    std::string exportText;
    FinalCheck finalCheck = FinalCheck::Unchanged;
    std::string finalCheckDetail; ///< a sentence for the user
    double originalKernelMs = 0;
    double tunedKernelMs = 0;
    double originalElapsedMs = 0;
    double tunedElapsedMs = 0;
};

/// The closing table, for a terminal.
std::string toText(const TuneReport& report);
std::string toJson(const TuneReport& report);

} // namespace heddle
