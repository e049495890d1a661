#pragma once

#include "KernelFacts.h"

namespace heddle {

/// Runs a kernel once with symbols for values, and notes what it does. Use it through deriveFacts().
class SymbolicThread {
public:
    /// `escaped` lists variables whose values must not be tracked. If the run adds to it, its facts are void
    /// and it must be repeated with the longer list.
    SymbolicThread(const Function& kernel, std::set<const Variable*> escaped);
    KernelFacts run(const NodePtr& body);

private:
    /// An integer; a pointer or an lvalue, as a root and a byte offset; or a struct, as the place that holds it.
    struct Value {
        Root root;
        Polynomial number;
        bool isNull = false; ///< a pointer that is null or not yet set, and so fits any root
    };
    using Environment = std::map<const Variable*, Value>;

    struct Frame {
        const Function* function = nullptr;
        Value object;
        std::vector<Value> results;
    };

    // SymbolicStatements.cpp
    void execute(const NodePtr& node);
    void declare(const VariablePtr& variable, const NodePtr& initialiser);
    Value initialValue(const VariablePtr& variable, const NodePtr& initialiser);
    void executeIf(const NodePtr& node);
    void executeLoop(const NodePtr& node);
    void describeCounter(const NodePtr& node, Loop& loop, const std::set<const Variable*>& assigned);
    void executeSwitch(const NodePtr& node);
    void enterGuard(Guard guard);
    /// Runs `one` under the guard and `other` under its opposite.
    void branch(Guard guard, const std::function<void()>& one, const std::function<void()>& other);
    void forget(const std::set<const Variable*>& variables);
    Value merged(const Value& one, const Value& other);

    // SymbolicExpressions.cpp
    Value valueOf(const NodePtr& node);
    Value choice(const NodePtr& node);
    Value placeOf(const NodePtr& wrapped);
    Value placeOfVariable(const NodePtr& node);
    Value read(const NodePtr& node);
    Value load(const Value& place, const NodePtr& node, const Type* type);
    Value loadArgument(const Value& place, const Type* type);
    Value update(const NodePtr& node);
    Value cast(const NodePtr& node);
    Value binary(const NodePtr& node);
    Value combine(const std::string& op, const Value& left, const Type& leftType, const Value& right,
                  const Type& rightType);
    Value call(const NodePtr& node);
    Value callIntrinsic(const NodePtr& node);
    void unseen(const NodePtr& node, std::string what);
    void record(Access::Kind kind, const Value& place, const NodePtr& node, const Type* type);
    void cooperate(Cooperation::Kind kind, const NodePtr& node, std::string what);
    void noteDivision(const NodePtr& node, const Value& left, const Value& right);
    bool isTracked(const Variable& variable) const;
    Value unknown();
    Polynomial operation(const std::string& name, std::vector<Polynomial> operands);

    const Function& m_kernel;
    KernelFacts m_facts;
    Environment m_values;
    std::vector<Frame> m_frames;
    std::vector<const Node*> m_statements;
    std::vector<size_t> m_loops;
    std::vector<size_t> m_guards;
    std::vector<const Node*> m_calls;
    std::set<const Variable*> m_switchAssigned;
    const Node* m_discarded = nullptr; ///< the expression whose value the present statement drops
    int m_atomCount = 0;
    int m_callCount = 0;
};

} // namespace heddle
