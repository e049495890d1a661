#pragma once

#include "CompilePool.h"
#include "analysis/rewrites/Plan.h"
#include "analysis/rounding/Pin.h"

#include <atomic>

namespace heddle {

/// A plan, compiled, and shown from its PTX to round as the original does.
struct Variant {
    Draft draft;
    std::shared_ptr<const Binary> binary; ///< shared by plans that differ only in their launch
};

/// Builds the variants of one launch site on a pool. It needs no GPU.
class VariantBuilder {
public:
    VariantBuilder(CompilePool& pool, const Draft& original);

    /// The plan applied, before any compiler has seen it.
    const Refusable<Draft>& draftOf(const Plan& plan);
    /// Starts building in the background.
    void request(const Plan& plan);
    /// Whether await() would return at once, given this long.
    bool isReady(const Plan& plan, std::chrono::milliseconds patience);
    Refusable<Variant> await(const Plan& plan);
    /// Gives up the builds that have not started.
    void dropWaiting();

    /// The device variables that binaries are asked for, in the order of Binary::variableSymbols.
    const std::vector<VariablePtr>& variables() const { return m_variables; }

private:
    struct Compiled {
        std::shared_ptr<const Binary> binary;
        Pins pins;
        std::optional<Contractions> contractions; ///< of the original, if its probe computes as it does
    };
    using Future = std::shared_future<Refusable<Compiled>>;

    static Refusable<Compiled> build(Compiler& compiler, const Draft& unpinned,
                                     const std::vector<std::string>& variableNames, const Future& original);
    const Future& futureOf(const Plan& plan);

    CompilePool& m_pool;
    std::vector<VariablePtr> m_variables;
    std::map<std::string, Refusable<Draft>> m_drafts; ///< by plan
    std::map<std::string, Future> m_builds; ///< by the kernel's text
    std::map<std::string, Future*> m_buildOfPlan;
    std::shared_ptr<std::atomic<bool>> m_isDropped = std::make_shared<std::atomic<bool>>(false);
    Future m_original;
};

} // namespace heddle
