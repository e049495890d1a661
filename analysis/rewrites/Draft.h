#pragma once

#include "analysis/ir/KernelFacts.h"
#include "analysis/support/Dim3.h"
#include "analysis/support/Result.h"

namespace heddle {

/// Why a rewrite cannot be made, and the code that blocks it.
struct Refusal {
    SourceRange range;
    std::string reason;
};

template <class Value>
using Refusable = Result<Value, Refusal>;

/// How a kernel's logical threads, the `grid x block` extent of the original launch, lie on the hardware.
struct ThreadMapping {
    std::vector<int> axes; ///< the logical axis that each hardware axis carries, from x on
    Dim3 block{1, 1, 1};
    std::array<VariablePtr, 3> thread; ///< the logical thread's position, by logical axis
    std::array<VariablePtr, 3> extent;
};

/// A kernel as one launch site will run it, with the rewrites of a plan applied so far.
struct Draft {
    Draft(const Program& whole, const LaunchSite& launchSite);

    const Program* program;
    const LaunchSite* site;
    const Function* kernel;
    NodePtr body;
    std::vector<NodePtr> prologue; ///< runs before the body
    std::set<const Variable*> restricted;
    std::optional<ThreadMapping> mapping;
    std::vector<std::string> changes; ///< phrases for the export's comment

    // The launch, in terms of the kernel's parameters and these two, which are the site's own.
    VariablePtr grid;
    VariablePtr block;

    struct Definition {
        VariablePtr variable;
        NodePtr value;
    };
    std::vector<Definition> launchValues; ///< computed on the host, in order
    std::vector<Definition> extraParameters; ///< the tuned kernel takes these before the original's
    NodePtr tunedGrid; ///< null where the launch keeps its shape
    NodePtr tunedBlock;
    std::vector<NodePtr> guards; ///< unless all hold, the original kernel runs

    /// A name that nothing in the program, and nothing made for this draft, has.
    std::string freshName(const std::string& wanted);
    /// Adds a guard unless it is there already.
    void require(const NodePtr& guard);
    /// Guards that the launch has a single thread on `axis`, unless the source shows it.
    void requireUnusedAxis(int axis);
    const Type* pointerTo(const Type* element);
    KernelFacts facts() const { return deriveFacts(*kernel, body); }

private:
    std::set<std::string> m_newNames;
    std::vector<std::shared_ptr<const Type>> m_newTypes;
};

/// `wanted`, or `wanted2`, `wanted3`: the first that is in neither set. It joins `newNames`.
std::string freshName(const std::string& wanted, const Program& program, std::set<std::string>& newNames);

} // namespace heddle
