#pragma once

#include "CompilePool.h"
#include "analysis/plans/Drafts.h"
#include "analysis/rounding/Pin.h"

namespace heddle {

/// A plan, compiled, and shown from its PTX to round as the original does, unless it is meant to reorder.
struct Variant {
    Draft draft;
    std::shared_ptr<const Binary> binary; ///< shared by plans that differ only in their launch
};

/// Builds the variants of one launch site on a pool. It needs no GPU.
class VariantBuilder {
public:
    VariantBuilder(CompilePool& pool, const Draft& original);
    /// Builds that are left end after their present compilation.
    ~VariantBuilder();

    /// Plans applied, before any compiler has seen them.
    Drafts& drafts() { return m_drafts; }
    /// Starts building in the background. A build cannot be taken back, so ask for few at a time.
    /// One that is never awaited reads the program until the pool ends.
    void request(const Plan& plan);
    /// Whether await() would return at once, given this long.
    bool isReady(const Plan& plan, std::chrono::milliseconds patience);
    Refusable<Variant> await(const Plan& plan);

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
                                     const std::vector<std::string>& variableNames, const Future& original,
                                     const std::stop_token& abandoned);
    const Future& futureOf(const Plan& plan);

    CompilePool& m_pool;
    std::vector<VariablePtr> m_variables;
    Drafts m_drafts;
    std::map<std::string, Future> m_builds; ///< by the kernel's text
    std::map<std::string, Future*> m_buildOfPlan;
    Future m_original;
    std::stop_source m_abandon;
};

} // namespace heddle
