#pragma once

#include "KernelAnalysis.h"
#include "warp/Samples.h"

namespace heddle {

struct WarpPosition {
    Dim3 block{};
    int64_t warp = 0;
    std::vector<int64_t> iterations; ///< of the loops around the access, outermost first; missing ones are 0
};

/// The index of a warp's lane in its block.
Dim3 threadOf(const Dim3& blockShape, int64_t warp, int lane);

/// Gives the request that any warp of a launch makes for an access, so that a picture can step through them.
class WarpWalk {
public:
    struct LoopExtent {
        std::string counter; ///< empty if it has none
        int line = 0;
        int64_t trips = 1;
    };

    /// `analysis` must outlive the walk.
    explicit WarpWalk(const KernelAnalysis& analysis);

    /// The loops around the access. None where its address is no formula of their iterations.
    std::vector<LoopExtent> loopsOf(const AccessAnalysis& access) const;
    /// Where loopsOf() leaves loops out, this is the warp's costliest request. Nothing where data decides the address.
    /// A condition that cannot be evaluated is taken to hold.
    std::optional<Request> requestAt(const AccessAnalysis& access, const WarpPosition& position) const;
    /// An early position at which as many lanes as possible take part.
    WarpPosition busyPosition(const AccessAnalysis& access) const;

private:
    std::optional<Request> evaluated(const Access& access, const WarpPosition& position) const;
    std::optional<Request> interpreted(size_t fact, const WarpPosition& position) const;

    const KernelAnalysis& m_analysis;
    KernelFacts m_facts;
    std::vector<Issue> m_issues;
    Samples m_samples;
};

} // namespace heddle
