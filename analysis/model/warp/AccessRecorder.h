#pragma once

#include "Lanes.h"
#include "Samples.h"

namespace heddle {

/// Adds the requests of sampled warps to the sums of the accesses that they belong to.
class AccessRecorder {
public:
    /// One execution of an access by one warp.
    struct Event {
        const Node* node = nullptr;
        Access::Kind kind = Access::Kind::Load;
        const Root* root = nullptr; ///< null unless all lanes are known to point into one object
        const Lanes* address = nullptr;
        const Lanes* stored = nullptr;
        LaneMask lanes = 0;
        LaneMask doubtful = 0; ///< lanes that may not really be here
        double weight = 0;
        size_t freshLoops = 0; ///< how many of the innermost loops are in their first iteration
    };

    AccessRecorder(const KernelFacts& facts, const std::vector<Issue>& issues, std::vector<AccessSamples>& samples);

    void beginWarp(const Dim3& block, int64_t warp);
    void record(const Event& event, const std::vector<const Node*>& calls);

private:
    /// The first certain store of an access, which those of other warps are compared with.
    struct FirstStore {
        Dim3 block{};
        int64_t warp = 0;
        Request request;
        Lanes stored;
    };

    void addRequest(size_t index, const Event& event, const Request& request, double share);
    void lookForCollision(size_t index, const Event& event, const Request& request);

    const KernelFacts& m_facts;
    const std::vector<Issue>& m_issues;
    std::vector<AccessSamples>& m_samples;
    std::unordered_map<const Node*, std::vector<size_t>> m_accessesOf;
    std::unordered_map<size_t, FirstStore> m_firstStores;
    std::vector<bool> m_isCompared; ///< in the present warp
    Dim3 m_block{};
    int64_t m_warp = 0;
};

} // namespace heddle
