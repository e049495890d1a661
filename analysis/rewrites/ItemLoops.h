#pragma once

#include "ThreadPlacement.h"
#include "Uniformity.h"

namespace heddle {

/// The names by which code knows whether an item has returned. All are empty where none can.
struct Liveness {
    std::string isLive; ///< an array, or one flag where a thread has one item
    std::string allLive; ///< a flag that the compiler folds; empty if there is none
    std::string hasLiveItem; ///< a condition
};

void addLine(std::string& lines, const std::string& line);

/// Spells statements for a hardware thread's items: once where they all do the same, and else in a loop over them.
class ItemLoops {
public:
    using Statements = std::vector<NodePtr>;

    ItemLoops(Draft& draft, Realisation& real, const ThreadPlacement& placement, const Uniformity& uniformity,
              PrintNode printNode, Liveness liveness);

    /// Runs `spellAll` once to learn which variables outlive a loop over the items, and again for the text.
    Refusable<std::string> twice(const std::set<const Variable*>& escaped,
                                 const std::function<std::string()>& spellAll);

    /// With `skipsDead`, items that have returned take no part.
    std::string spell(const Statements& statements, bool skipsDead);
    std::string forEachItem(const Statements& statements);
    /// `head { statements }`, after the declarations of those of its variables that outlive it.
    std::string inScope(const std::string& head, const Statements& statements, const std::string& opening = "");
    /// For code outside every such scope. `uses` are its parts that may name their variables.
    std::string print(const NodePtr& node, const Statements& uses = {});
    void refuse(const Refusal& refusal) { m_refusal = m_refusal.value_or(refusal); }

private:
    std::string spellList(const Statements& statements);
    std::string spellStaged(const NodePtr& statement);
    std::string forLiveItems(const Statements& statements);
    std::string itemLoopHead() const;
    bool changesSharedValue(const NodePtr& statement) const;
    NodePtr jammedBody(const NodePtr& body);
    NodePtr withJammedParts(const NodePtr& statement);
    Statements partsOf(const NodePtr& body);
    void noteUses(const Statements& statements);
    void noteScope(const Statements& statements);
    NodePtr hoistDeclaration(const NodePtr& statement, const Statements& scope, std::string& declarations);

    Draft& m_draft;
    Realisation& m_real;
    const ThreadPlacement& m_placement;
    const Uniformity& m_uniformity;
    PrintNode m_printNode;
    Liveness m_liveness;
    std::string m_unit;
    std::optional<Refusal> m_refusal;
    bool m_skipsDead = true;
    bool m_isCounting = true;
    size_t m_stagedCount = 0;
    int m_scopeCount = 0;
    std::map<const Variable*, std::set<int>> m_scopesOf; ///< the loops over items that name each variable
    std::set<const Variable*> m_declaredInList; ///< directly in such a loop, and not in a scope inside it
    std::set<const Variable*> m_hoisted; ///< declared before their loop, as arrays where there are several items
};

} // namespace heddle
