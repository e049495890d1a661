#pragma once

#include "ReplayDevice.h"
#include "analysis/rewrites/Launcher.h"
#include "core/report/TuneReport.h"

namespace heddle {

/// Launches that take longer than this are repeated less often.
constexpr double longLaunchMs = 50;

/// How far a reordered variant's results may lie from the original's, as a share of the largest that differs in their
/// array. These are about the errors of adding ten million numbers in a row.
constexpr double allowedSingleError = 1e-3;
constexpr double allowedDoubleError = 1e-11;

/// Why a variant is out.
struct Rejection {
    Verdict verdict = Verdict::Wrong;
    std::string reason;
};

/// One captured launch, on which variants are checked against the original and timed.
class Bench {
public:
    /// The data and extent of a check.
    enum class Trial : uint8_t {
        Captured,
        Perturbed,
        Ragged, ///< perturbed, on about 70% of the grid with odd counts of blocks, so that tuned blocks overhang it
    };

    Bench(ReplayDevice& device, Variant original, std::vector<VariablePtr> variables, const Snapshot& snapshot,
          const DeviceProperties& gpu, double kernelTimeoutSeconds);

    /// Why variants cannot be judged here.
    struct Unfit {
        std::string reason;
        bool isOnlyThisLaunch = false;
    };

    /// Runs the original against itself.
    Result<Done, Unfit> calibrate();

    /// What the variant's launcher would launch; nothing if it would fall back to the original.
    std::optional<LaunchValues> launchOf(const Draft& draft, Trial trial = Trial::Captured) const;
    /// Gives the launch's time in milliseconds. A trial that the original itself fails passes without a run.
    Result<double, Rejection> check(const Variant& variant, Trial trial);
    /// The largest relative error that checks of a reordered variant have shown; 0 for any other variant.
    double relativeErrorOf(const Variant& variant) const;
    /// Interleaves the variants, which must have passed a check.
    Result<Timings, Rejection> time(const std::vector<const Variant*>& variants, uint32_t rounds,
                                    Trial trial = Trial::Captured);
    bool canRun(Trial trial) const { return m_expected.contains(trial); }

    const Snapshot& snapshot() const { return m_load.snapshot; }
    double originalMs() const { return m_originalMs; }
    bool isCacheWarm() const { return !m_load.flushesCache; }
    const std::vector<std::string>& notes() const { return m_notes; }

private:
    struct Expectation {
        Outcome outcome;
        std::vector<double> tolerances; ///< by region; all zero unless floating-point atomics vary
    };

    Result<Expectation> expectationFor(Trial trial);
    bool holdsOnlyFloats(size_t region) const;
    std::optional<Rejection> compare(const Variant& variant, const Outcome& outcome, Trial trial);
    void noteWeakResults(const Outcome& outcome);
    Launch replayOf(const Variant& variant, Trial trial);
    Worker::Seconds deadlineFor(size_t launches) const;

    ReplayDevice& m_device;
    Variant m_original;
    std::vector<VariablePtr> m_variables;
    LoadSnapshot m_load;
    double m_kernelTimeoutSeconds;
    double m_originalMs = 0;
    std::map<Trial, Expectation> m_expected;
    std::map<std::shared_ptr<const Binary>, double> m_relativeErrors;
    std::vector<std::string> m_notes;
};

/// The request that makes the worker launch a loaded kernel with these values.
Launch replayOf(uint32_t kernel, const LaunchValues& values, uint32_t sharedBytes);

/// How far results lie from their reference, as a share of the largest that differs. Infinite where that is 0.
double relativeErrorOf(const Outcome::OfRegion& region);

/// Whether the order in which the kernel's threads run can change its rounding.
bool hasFloatingAtomics(const Function& kernel);

} // namespace heddle
