#pragma once

#include "Evidence.h"
#include "LaunchExtras.h"
#include "PrivateTables.h"
#include "analysis/ir/KernelFacts.h"
#include "analysis/support/Result.h"

namespace heddle {

struct Realisation;

/// Why a rewrite cannot be made, and the code that blocks it.
struct Refusal {
    SourceRange range;
    std::string reason;
    bool isMoot = false; ///< nothing blocks the rewrite: the kernel has nothing that it applies to
};

template <class Value>
using Refusable = Result<Value, Refusal>;

/// How a kernel's logical threads, the `grid x block` extent of the original launch, lie on the hardware.
struct ThreadMapping {
    std::vector<int> axes; ///< the logical axis that each hardware axis carries, from x on
    Dim3 block{1, 1, 1};
    Dim3 items{1, 1, 1}; ///< the logical threads that one hardware thread runs, by hardware axis
    uint32_t teams = 1; ///< the block is this many times as deep on z, and the added threads only help to load
    uint32_t maxBlocks = 0; ///< along x, each taking tile after tile; 0 for a block a tile
};

/// In a kernel whose threads cooperate, one hardware thread runs `count` of a block's threads.
struct ThreadMerge {
    int axis = 0;
    uint32_t count = 1;
};

/// In such a kernel, one hardware block runs `count` neighbouring blocks.
struct BlockMerge {
    int axis = 0;
    uint32_t count = 1;
    std::set<const Variable*> copied; ///< the shared variables whose contents differ between those blocks
    std::string sizeTest; ///< holds in the builds in which the copies fit; empty if they do in all
};

/// An element that each iteration of a loop takes, and that the block moves together through shared memory.
struct StagedLoad {
    std::set<int> ids; ///< of its lvalues
    std::string stem; ///< for the names of its variables
    std::string typeSpelling;
    int64_t bytes = 0;
    bool isContiguous = false; ///< each iteration takes the next element
    bool runsAlongLoop = false; ///< iterations lie closer together in memory than threads do
    bool isRead = true;
    bool isWritten = false;
    std::array<bool, 3> variesOn{}; ///< by logical axis
};

struct Staging {
    int64_t depth = 0;
    int64_t buffers = 2;
    std::map<int, std::vector<StagedLoad>> loops; ///< by the loop's id
    std::set<int> unevenLoops; ///< those whose bounds differ between threads
};

/// What boundary tests come to for a thread that lies away from the edges.
struct Interior {
    NodePtr test; ///< whether this thread does; null if there is no such path
    std::map<int, NodePtr> values; ///< by the id of the expression that each stands for
};

/// A store that goes through a shared tile, so that a warp writes along the other axis.
struct TransposedStore {
    int id = 0; ///< of its lvalue
    std::string stem;
    std::string typeSpelling;
};

/// An array that each thread reads around its own element. The pairs are by hardware axis, x first.
struct Window {
    std::string array;
    std::string stem;
    std::string typeSpelling;
    int64_t bytes = 0;
    NodePtr pitch; ///< in elements; null on one axis
    std::array<int64_t, 2> first{}; ///< the least distance from the thread's own element
    std::array<int64_t, 2> last{};
    int64_t unreadBefore = 0; ///< the elements at the start of the first row that no load takes
    int64_t unreadAfter = 0;
    std::map<int, std::array<NodePtr, 2>> places; ///< by a load's id, its distances from `first`; null for 0
};

/// A kernel as one launch site will run it, with the rewrites of a plan applied so far.
/// The body stays that of one logical thread. How threads meet the hardware is noted beside it, and realised last.
struct Draft {
    /// With the evidence that the source gives.
    Draft(const Program& whole, const LaunchSite& launchSite);
    Draft(const Program& whole, const LaunchSite& launchSite, Evidence seen);

    const Program* program;
    const LaunchSite* site;
    const Function* kernel;
    Evidence evidence;

    NodePtr body;
    std::vector<NodePtr> prologue; ///< runs once, before the body
    std::set<const Variable*> restricted;
    std::set<const Variable*> assignedParameters; ///< by the prologue, so that they must lose a `const`
    std::array<NodePtr, 3> addedExtents; ///< of logical axes that the original launch lacks
    std::optional<Dim3> fixedBlock; ///< guarded
    std::optional<ThreadMapping> mapping;
    std::optional<ThreadMerge> merge;
    std::optional<BlockMerge> blockMerge;
    uint32_t run = 1; ///< this many of a thread's items along x are neighbours
    bool loadsFirst = false; ///< all items load before any of them stores
    Interior interior;
    std::vector<Window> halos;
    std::vector<TransposedStore> transposedStores;
    std::vector<PrivateTable> tables;
    Staging staging;
    LaunchExtras extras;
    bool isReordered = false; ///< floating-point results may differ in their last bits
    int residentBlocks = 0; ///< the second of the launch bounds; 0 for none
    std::vector<std::string> changes; ///< phrases for the export's comment

    // Guards are in terms of the kernel's parameters and these two, which are the site's own.
    VariablePtr grid;
    VariablePtr block;
    std::vector<NodePtr> guards; ///< unless all hold, the original kernel runs

    /// The text and launch that the above come to. realised() brings it up to date.
    std::shared_ptr<const Realisation> real;

    /// A name that the kernel does not see, and that nothing made for this draft has.
    std::string freshName(const std::string& wanted);
    /// Adds a guard unless it is there already.
    void require(const NodePtr& guard);
    /// Guards that the launch has a single thread on `axis`, unless the source shows it.
    void requireUnusedAxis(int axis);
    const Type* pointerTo(const Type* element);
    /// Of the present body. The reference holds until that changes.
    const KernelFacts& facts() const;
    /// The logical threads that one hardware thread runs.
    uint64_t itemCount() const;
    /// The refusal of a rewrite that has nothing to apply to.
    Refusal moot(std::string reason) const { return {kernel->nameRange, std::move(reason), true}; }

private:
    std::shared_ptr<const std::set<std::string_view>> m_visibleNames;
    mutable std::shared_ptr<const KernelFacts> m_facts;
    mutable NodePtr m_factsBody;
    std::set<std::string> m_newNames;
    std::vector<std::shared_ptr<const Type>> m_newTypes;
};

/// `wanted`, or `wanted2`, `wanted3`: the first that is in neither set. It joins `newNames`.
std::string freshName(const std::string& wanted, const Program& program, std::set<std::string>& newNames);

/// Whether the user's files define this macro or declare this name, so that another build may change its meaning.
bool isNamedByUser(const Program& program, std::string_view word);

} // namespace heddle
