#pragma once

#include "analysis/model/KernelAnalysis.h"
#include "analysis/rewrites/Suggestion.h"
#include "core/project/Project.h"

#include <stop_token>

namespace heddle {

struct AnalyzeOptions {
    std::string device; ///< a card's name or sm_XX; empty for the live device, or else the default
    std::map<std::string, int64_t> sizes; ///< see AnalysisInput
    std::optional<Dim3> grid;
    std::optional<Dim3> block;
};

struct Analysis {
    ProgramPtr program; ///< with `errors` if the source does not compile, and then nothing else is filled
    std::string deviceName;
    std::vector<KernelAnalysis> kernels;
    std::vector<Suggestion> suggestions;
    AnalysisInput input;
    std::vector<Diagnostic> notes; ///< why a kernel has no compiler report
    std::string lostWorker; ///< the reason, where that is because the compiler's process died
};

/// Analyses source without running any of it. Its calls block, and one thread may use it at a time.
class Analyzer {
public:
    enum class Use : uint8_t { Once, Repeatedly };

    explicit Analyzer(Use use = Use::Once);
    ~Analyzer();
    Analyzer(const Analyzer&) = delete;
    Analyzer& operator=(const Analyzer&) = delete;

    /// All that needs no compiler, quickly enough to follow typing.
    Result<Analysis> analyze(const Project& project, const AnalyzeOptions& options = {});
    /// The same analysis with registers, spills, occupancy and their findings, for which it compiles each kernel.
    Analysis withCompilerReports(const Analysis& analysis, const Project& project, const std::stop_token& stop = {});

private:
    struct State;
    std::unique_ptr<State> m_state;
};

} // namespace heddle
