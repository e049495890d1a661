#pragma once

#include "AccessRecorder.h"
#include "WarpMemory.h"

namespace heddle {

/// Runs a kernel's IR as one warp would. Lanes whose condition is unknown go both ways, and lose what either way
/// assigns. Use it through sampleWarps().
class Warp {
public:
    Warp(const Function& kernel, const KernelFacts& facts, const std::vector<Issue>& issues,
         const LaunchSetting& launch, Samples& samples);

    /// Runs one warp of one block, which stands for `weight` warps. Returns the steps that it took.
    int64_t run(const Dim3& block, int64_t warp, double weight);

private:
    struct Frame {
        const Function* function = nullptr;
        Lanes object;
        Lanes result;
        LaneMask returned = 0;
    };
    /// A loop or a switch.
    struct JumpTarget {
        bool isLoop = false;
        LaneMask broken = 0;
        LaneMask continued = 0;
    };
    /// What the text of a loop tells.
    struct LoopShape {
        std::vector<VariablePtr> counters; ///< variables that it only adds to or subtracts from
        bool hasReturn = false;
    };
    using CounterValues = std::vector<Lanes>;

    // WarpStatements.cpp
    void execute(const NodePtr& node);
    void bind(const VariablePtr& variable, const Lanes& value);
    Lanes initialValue(const Variable& variable, const NodePtr& initialiser);
    void executeIf(const NodePtr& node);
    void executeSwitch(const NodePtr& node);
    void executeReturn(const NodePtr& node);
    void executeJump(bool isBreak);
    template <class Then, class Otherwise>
    void branch(LaneMask taken, LaneMask unsure, const Then& then, const Otherwise& otherwise);

    // WarpLoops.cpp
    void executeLoop(const NodePtr& node);
    void iterate(const Node& loop, double weight);
    bool sampleRemainder(const Node& loop, const LoopShape& shape, const std::array<CounterValues, 3>& history);
    std::optional<Lanes> remainingTrips(const NodePtr& condition, const std::function<void(int64_t)>& skipAhead);
    const LoopShape& shapeOf(const Node& loop);
    CounterValues valuesOf(const LoopShape& shape);

    // WarpExpressions.cpp
    /// A struct's value is its address.
    Lanes valueOf(const NodePtr& node);
    Lanes addressOf(const NodePtr& wrapped);
    Lanes load(const Lanes& address, const Node& node, const Type& type);
    void store(const Lanes& address, const Node& node, const Type& type, const Lanes& value);
    void writePrivate(int64_t address, const Type& type, const Lanes& value, LaneMask lanes);
    const Root* record(Access::Kind kind, const Lanes& address, const Node& node, const Lanes* stored = nullptr);
    Lanes builtin(const Node& node);
    Lanes update(const Node& node);
    Lanes binary(const Node& node);
    Lanes select(const Node& node, Lanes (Warp::*evaluate)(const NodePtr&));
    Lanes aggregate(const Node& node);
    Lanes call(const Node& node);
    Lanes callIntrinsic(const Node& node);
    Lanes unseen(const Node& node);
    void countOperation(const Type& type);
    /// The mask to assign with: all lanes if none that still runs is left out.
    LaneMask assignedLanes() const { return m_active == m_running ? allLanes : m_active; }

    const Function& m_kernel;
    const LaunchSetting& m_launch;
    Samples& m_samples;
    AccessRecorder m_recorder;
    WarpMemory m_memory;
    std::vector<std::pair<int64_t, Scalar>> m_arguments; ///< by address
    std::unordered_map<const Node*, LoopShape> m_loopShapes;
    double m_phase = 0; ///< where in its stretch the last sampled iteration lay, from 0 to 1

    std::array<Lanes, 3> m_threadIdx;
    Dim3 m_blockIdx{};
    LaneMask m_running = 0; ///< lanes that exist and have not certainly left the kernel
    LaneMask m_active = 0;
    LaneMask m_doubtful = 0; ///< lanes that are here only if some unknown condition has gone this way
    double m_weight = 0;
    int64_t m_steps = 0;
    size_t m_freshLoops = 0;
    std::deque<Frame> m_frames;
    std::vector<const Node*> m_calls;
    std::vector<JumpTarget> m_targets;
};

template <class Then, class Otherwise>
void Warp::branch(LaneMask taken, LaneMask unsure, const Then& then, const Otherwise& otherwise)
{
    const LaneMask entered = m_active;
    const LaneMask doubtful = m_doubtful;
    const double weight = m_weight;
    LaneMask doubtfulAfter = doubtful;
    const auto side = [&](LaneMask lanes, const auto& code) {
        const size_t mark = m_memory.mark();
        m_active = lanes;
        m_doubtful = doubtful | unsure;
        m_weight = lanes == unsure ? weight / 2 : weight;
        if (lanes != 0)
            code();
        m_memory.forgetStoresSince(mark, unsure);
        // A lane that may have jumped away stays doubtful.
        doubtfulAfter |= (m_doubtful & ~unsure) | (unsure & ~m_active);
        return m_active;
    };
    const LaneMask afterThen = side((taken & entered) | unsure, then);
    m_active = afterThen | side(entered & ~taken, otherwise);
    m_doubtful = doubtfulAfter;
    m_weight = weight;
}

} // namespace heddle
