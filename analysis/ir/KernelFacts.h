#pragma once

#include "Polynomial.h"
#include "Program.h"

namespace heddle {

/// The object that a pointer points into.
struct Root {
    enum class Kind : uint8_t {
        Unknown, ///< could be anything
        Argument, ///< memory that a kernel's pointer argument, or a pointer inside an argument, leads to
        Global,
        Constant,
        Shared,
        Private, ///< one thread's variable, or its copy of an argument
    };

    Kind kind = Kind::Unknown;
    VariablePtr variable;
    int64_t memberOffset = 0; ///< where the pointer lies inside a struct argument
    std::string name; ///< as the kernel spells it: `A`, `data.points`
    const Type* element = nullptr; ///< what an argument's pointer is declared to point at

    bool operator==(const Root& other) const
    {
        return kind == other.kind && variable == other.variable && memberOffset == other.memberOffset;
    }
};

struct Loop {
    NodePtr node;
    const Function* function = nullptr;
    std::string iteration; ///< the name of its Iteration atom
    const Variable* counter = nullptr; ///< set if only the step of a `for` changes it, by `step` each time
    Polynomial start;
    Polynomial step;
    std::string comparison; ///< set if the condition is `counter comparison bound`
    Polynomial bound;
};

/// A condition that code runs under. The lists of them may be incomplete: a `switch` and most jumps give none.
struct Guard {
    enum class Kind : uint8_t {
        Branch,
        Loop,
        Exit, ///< an earlier `if (...) return;`
    };

    Kind kind = Kind::Branch;
    NodePtr node; ///< the condition
    Polynomial condition;
    bool holds = true; ///< false where the code runs if the condition fails
};

struct Access {
    enum class Kind : uint8_t { Load, Store, Atomic };

    Kind kind = Kind::Load;
    NodePtr node; ///< the lvalue, or the call that is given the pointer
    const Function* function = nullptr; ///< where the node is written
    Root root;
    Polynomial offset; ///< in bytes from the root
    const Type* type = nullptr;
    std::vector<const Node*> statements; ///< those around it, outermost first, through calls
    std::vector<size_t> loops; ///< those around it, outermost first, as indices into KernelFacts::loops
    std::vector<size_t> guards; ///< likewise, into KernelFacts::guards
    std::vector<const Node*> calls; ///< that lead from the kernel to `function`

    bool writes() const { return kind != Kind::Load; }
    bool isInside(const NodePtr& statement) const;
};

/// Something that ties threads to each other or to the hardware.
struct Cooperation {
    enum class Kind : uint8_t { Barrier, WarpOperation, SharedMemory, Volatile, Fence, AtomicResult, Unseen };

    Kind kind = Kind::Unseen;
    NodePtr node;
    std::string what; ///< a noun phrase for messages
    size_t accessesBefore = 0; ///< its place in program order
    std::vector<size_t> loops; ///< as for an Access
    std::vector<size_t> guards;
};

/// An integer `/`, `%`, `/=` or `%=` in the kernel's own body.
struct Division {
    NodePtr node;
    Polynomial dividend;
    Polynomial divisor;
};

/// What one thread of a kernel does, with callees followed. Where unsure, it errs towards more effects.
struct KernelFacts {
    std::vector<Access> accesses; ///< in program order; scalars in registers are left out
    std::vector<Loop> loops;
    std::vector<Guard> guards;
    std::vector<Cooperation> cooperation;
    std::vector<Division> divisions;
    std::vector<const Function*> callees; ///< the user's, each once
    std::vector<VariablePtr> deviceVariables; ///< `__device__` and `__constant__` variables that it names
    std::set<const Variable*> escaped; ///< variables that may change other than by name

    const Cooperation* find(Cooperation::Kind kind) const;
    /// The distinct Argument roots, in order of first access.
    std::vector<Root> argumentRoots() const;
    bool isWritten(const Root& root) const;
};

/// `body` is the kernel's own, or a rewritten one.
KernelFacts deriveFacts(const Function& kernel, const NodePtr& body);

} // namespace heddle
