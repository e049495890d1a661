#pragma once

#include "Inequalities.h"
#include "KernelFacts.h"

namespace heddle {

constexpr int64_t largestInt = 0x7fffffff;

/// The values that stay the same throughout a launch and that its launcher can name.
struct LaunchSymbols {
    std::map<std::string, NodePtr> nodes; ///< by atom name
    bool hasWideOperations = false; ///< a quotient, remainder, minimum or the like is taken in 64 bits
};

/// What is known where an access runs, from the launch's shape and the loops and guards around it.
///
/// A polynomial agrees with the machine's value only modulo 2^32. So a comparison gives a fact only where both
/// sides provably fit its type, and the fact carries the conditions of that proof.
class Ranges : public Inequalities {
public:
    Ranges(const KernelFacts& facts, const LaunchSymbols& symbols);

    /// Learns what holds at `access`, or only what holds before `loop`, which must lie around it.
    void enter(const Access& access, const Loop* loop = nullptr);
    /// The same for a second run of an access in the same thread. Its atoms are those that primed() gives.
    void enterAgain(const Access& access);
    /// Learns the ranges of the remainders, quotients and the like in `value`.
    void learnOperations(const Polynomial& value);
    /// Proves that the counter rises from its start to its bound without wrapping.
    Proof proveCounted(const Loop& loop);

private:
    void learn(const Access& access, const Loop* before, const std::function<Polynomial(const Polynomial&)>& renamed);
    void learnTest(const NodePtr& test, const Polynomial& value, bool holds);
    void learnOperation(const AtomPtr& atom);
    Proof proveExact(const NodePtr& operand, const Polynomial& value);

    const KernelFacts* m_kernelFacts;
    const LaunchSymbols* m_symbols;
};

Polynomial iterationOf(const Loop& loop);
/// With a new atom for each one that may differ between two runs of an access in one thread.
Polynomial primed(const Polynomial& value);

} // namespace heddle
