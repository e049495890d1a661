#pragma once

#include "Draft.h"

namespace heddle {

/// For a hardware thread that runs several logical threads, its items: what they all do alike, and what each must do
/// for itself. It errs towards the second.
class Uniformity {
public:
    /// `item` and the variables in `escaped` differ between items. Each item runs the statements in `own` for itself.
    Uniformity(const std::vector<NodePtr>& statements, const std::set<const Node*>& own, const Variable& item,
               std::set<const Variable*> escaped);

    bool varies(const Variable& variable) const { return m_varying.contains(&variable); }
    /// Whether one run of this statement or expression serves every item.
    bool isShared(const NodePtr& node) const;
    /// Whether every item takes the same way through this block, branch or loop, whatever they do inside it.
    bool hasSharedControl(const NodePtr& statement) const;

private:
    void mark(const NodePtr& statement);
    void markAssigned(const NodePtr& statement);
    bool isLeftByOneItem(const NodePtr& statement) const;

    std::set<const Variable*> m_varying;
};

/// Whether `root`, or a function that it calls, may write anything but a local by name.
bool mayWriteMemory(const NodePtr& root);
bool isBarrier(const NodePtr& statement);
/// The call to a barrier in `node` or in a function that it calls, or null.
NodePtr findBarrier(const NodePtr& node);

} // namespace heddle
