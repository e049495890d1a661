#pragma once

#include "Draft.h"

namespace heddle {

/// Works out what a body's boundary tests come to for a thread far from every edge, and the comparisons that say
/// whether a thread is one. Which outcome is the usual one is a guess that costs only speed: the comparisons make
/// sure of it, for every iteration of the loops around the test.
class BoundaryTests {
public:
    explicit BoundaryTests(const Draft& draft);

    /// Lets the comparisons name the variables that this top-level statement declares.
    void allowNamesOf(const NodePtr& declarations);
    /// Simplifies the tests in a top-level statement. Returns whether there were any.
    bool collect(const NodePtr& statement);

    Interior interior() const;

private:
    using Arguments = std::map<const Variable*, NodePtr>;

    void visit(const NodePtr& node);
    bool trySimplifying(const NodePtr& node);
    /// An equal expression of sums and products, in names that the comparisons may use and loop counters; or null.
    NodePtr reduce(const NodePtr& node, const Arguments& arguments);
    NodePtr reduceVariable(const NodePtr& node, const Arguments& arguments);
    NodePtr reduceCall(const NodePtr& call, const Arguments& arguments);
    NodePtr reduceRemainder(const NodePtr& node, const Arguments& arguments);
    /// Follows a callee's statement. `result` is set once it returns.
    bool execute(const NodePtr& statement, Arguments& arguments, NodePtr& result);
    std::optional<bool> decide(const NodePtr& condition, const Arguments& arguments);
    std::optional<bool> compare(const std::string& op, const NodePtr& left, const NodePtr& right);
    /// The expression with each loop counter at the end of its range that makes it greatest or least; or null.
    NodePtr extreme(const NodePtr& node, bool greatest);
    std::optional<int64_t> typicalValue(const NodePtr& node) const;
    bool isPositional(const NodePtr& node) const;
    bool isSteady(const Variable& variable) const;

    const Draft& m_draft;
    std::map<const Variable*, NodePtr> m_initialisers;
    std::set<const Variable*> m_nameable;
    std::map<const Variable*, NodePtr> m_loopOf; ///< by counter, for the loops around the node being visited
    std::vector<NodePtr> m_comparisons;
    std::map<int, NodePtr> m_values;
    int m_callDepth = 0;
    int m_decidedCount = 0; ///< of comparisons, also those that were made before
};

} // namespace heddle
