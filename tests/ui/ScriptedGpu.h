#pragma once

#include "core/report/SavedReport.h"
#include "ui/jobs/GpuCalls.h"

#include <atomic>

class QThread;

namespace heddle::test {

/// A small program as a Windows editor saves it, and the same with another launch.
extern const std::string doublingSource;
extern const std::string tunedDoublingSource;

VariantResult madeUpVariant(const std::string& plan, double ms, Verdict verdict = Verdict::Unclear, int site = 0);
/// A search of doublingSource, whose names are ones that must stay text.
TuneReport madeUpReport();

/// Stands in for a GPU: it reports its variants, then waits until it is let go or stopped.
struct ScriptedGpu {
    Result<TuneReport> result = madeUpReport();
    std::vector<VariantResult> variants = result->sites.front().variants;
    int pauseUs = 0; ///< after each variant
    std::atomic<bool> mayFinish = true;
    std::atomic<bool> wasStopped = false;
    std::atomic<int> runs = 0;

    // What the last call was given.
    Project project;
    TuneOptions options;
    std::string edit;
    std::string profiledPlan;
    QThread* thread = nullptr;

    /// They reach the script that lies at this address when they are called.
    ui::GpuCalls calls();

private:
    Result<TuneReport> run(const TuneObserver& observer, const std::stop_token& stop);
};

} // namespace heddle::test
