// Before:  for (int k = 0; k < n; k++)         each thread loads for itself, one element after another
//              sum += a[row * n + k] * b[k];
// After:   the block copies `depth` iterations' worth together, into shared memory, while it works on those before.
//
// Accesses become coalesced whatever their stride, many are in flight, and threads share what they have in common.
// Each thread still takes its own elements in their order. Small blocks get more threads, which only help to copy.
// The setting is the depth and the number of buffers. See StagingSource.h for the code.
// Needs: threads that do not cooperate, and a counted innermost loop that all threads reach, in which the element is
// taken every time, at an address that moves by a fixed stride. Its bounds may differ between threads, as for the rows
// of a sparse matrix. Only what a thread of the original would touch is touched. A loop that stores needs no overlap.

#include "CountedLoop.h"
#include "ElementType.h"
#include "LogicalThreads.h"
#include "Overlap.h"
#include "Rewrite.h"
#include "StagedLoop.h"
#include "analysis/ir/Printer.h"

#include <algorithm>
#include <fmt/format.h>

namespace heddle {

namespace {

using Kind = Node::Kind;

constexpr int64_t maxSharedBytes = 48 << 10;
constexpr int64_t bytesPerWalk = 16;
constexpr int64_t minIterations = 16;
// Four warps copy fast enough to keep a multiprocessor's share of the memory busy. CUDA allows blocks 64 deep.
constexpr uint64_t minThreads = 128;
constexpr uint64_t maxTeams = 64;
// Elements this close along the loop share a sector.
constexpr int64_t maxNearStride = 8;

bool isLaunchInvariant(const Polynomial& value)
{
    return !value.mentions([](const Atom& atom) {
        return atom.kind != Atom::Kind::Parameter && atom.kind != Atom::Kind::Constant
            && atom.kind != Atom::Kind::Operation;
    });
}

bool isPositional(const Atom& atom)
{
    return atom.kind == Atom::Kind::ThreadIdx || atom.kind == Atom::Kind::BlockIdx;
}

/// What one loop lets the block copy.
class LoopReader {
public:
    LoopReader(const Draft& draft, const Loop& loop)
        : m_draft(draft)
        , m_facts(draft.facts())
        , m_loop(loop)
        , m_body(loopBody(*loop.node))
    {
        for (const Access& access : m_facts.accesses) {
            if (access.isInside(loop.node) && access.root.kind != Root::Kind::Private)
                m_inside.push_back(&access);
        }
    }

    bool stores() const { return std::ranges::any_of(m_inside, &Access::writes); }

    bool isUneven() const
    {
        return m_loop.comparison.empty() || m_loop.start.mentions(isPositional) || m_loop.bound.mentions(isPositional);
    }

    std::vector<StagedLoad> elements() const
    {
        std::map<std::string, std::vector<const Access*>> byText;
        for (const Access* access : isStageable() ? m_inside : std::vector<const Access*>()) {
            const NodePtr spelled = access->function == m_draft.kernel ? spelledAs(m_body, access->node->id) : nullptr;
            if (spelled && access->kind != Access::Kind::Atomic)
                byText[withoutSpaces(describe(spelled)) + access->offset.toString()].push_back(access);
        }
        std::vector<StagedLoad> loads;
        for (const auto& [text, accesses] : byText) {
            if (std::optional<StagedLoad> load = stagedOf(accesses))
                loads.push_back(std::move(*load));
        }
        return loads;
    }

private:
    bool isStageable() const
    {
        const auto isInTheWay = [&](const NodePtr& node) {
            const bool hidesCounter = node->is(Kind::Declare) && node->variable->name == m_loop.counter->name;
            const bool declaresType = node->is(Kind::Declarations) && node->children.empty();
            return declaresType || node->is(Kind::Break) || node->is(Kind::Continue) || node->is(Kind::Return)
                || node->isLoop() || hidesCounter;
        };
        const std::optional<CountedLoop> counted = countedLoopOf(*m_loop.node);
        const std::optional<int64_t> span = (m_loop.bound - m_loop.start).constant();
        const bool isShort = !m_loop.comparison.empty() && span && std::abs(*span) < minIterations;
        return m_loop.function == m_draft.kernel && m_loop.node->hasText && m_loop.counter && counted && !isShort
            && !findNode(m_body, isInTheWay) && isSteady(counted->bound)
            && !findNode(counted->bound, [&](const NodePtr& node) { return node->variable.get() == m_loop.counter; })
            && (!isUneven() || m_draft.itemCount() == 1) && (!stores() || !overlapObstacle(m_draft, m_facts));
    }

    bool isWrittenInside(const Root& root) const
    {
        return std::ranges::any_of(m_inside,
                                   [&](const Access* other) { return other->writes() && other->root == root; });
    }

    /// Whether `expression` can be worked out before the loop, for any value of its counter.
    bool isSteady(const NodePtr& expression) const
    {
        const auto changes = [&](const Variable* variable) {
            return m_facts.escaped.contains(variable) || findNode(m_body, [&](const NodePtr& node) {
                       return assignedVariable(*node) == variable
                           || (node->is(Kind::Declare) && node->variable.get() == variable);
                   });
        };
        const auto loadsWhatChanges = [&](const NodePtr& node) {
            return std::ranges::any_of(m_facts.accesses, [&](const Access& access) {
                const auto writesIt = [&](const Access& other) {
                    return other.writes() && other.root == access.root && other.isInside(m_loop.node);
                };
                return access.node == node && std::ranges::any_of(m_facts.accesses, writesIt);
            });
        };
        return !findNode(expression, [&](const NodePtr& node) {
            const bool isUsersCall = node->is(Kind::Call) && node->callee->intrinsic != Intrinsic::Pure;
            return isUsersCall || node->is(Kind::Assign) || assignedVariable(*node) || node->is(Kind::Postfix)
                || (node->is(Kind::Variable) && changes(node->variable.get())) || loadsWhatChanges(node);
        });
    }

    /// `accesses` are all those in the loop that spell one element.
    std::optional<StagedLoad> stagedOf(const std::vector<const Access*>& accesses) const
    {
        const Access& access = *accesses.front();
        const std::optional<Polynomial> stride = access.offset.coefficientOf(m_loop.iteration);
        const std::optional<std::string> type = elementTypeOf(access);
        const auto isCertain = [&](const Access* each) { return alwaysReaches(m_body, each->node); };
        const auto isAddressSteady = [&](const Access* each) {
            const NodePtr& element = each->node->is(Kind::Member) ? unwrapped(each->node->child(0)) : each->node;
            return element->is(Kind::Index)
                && std::ranges::all_of(element->children, [&](const NodePtr& part) { return isSteady(part); });
        };
        if (!type || !stride || *stride == 0 || !isLaunchInvariant(*stride)
            || access.offset.mentions([](const Atom& atom) { return atom.kind == Atom::Kind::Unknown; })
            || std::ranges::none_of(accesses, isCertain) || !std::ranges::all_of(accesses, isAddressSteady))
            return std::nullopt;

        const int64_t bytes = access.type->bytes;
        StagedLoad staged{.stem = stemOf(access),
                          .typeSpelling = *type,
                          .bytes = bytes,
                          .isContiguous = access.node->is(Kind::Index) && *stride == bytes,
                          .runsAlongLoop = stride->constant() && std::abs(*stride->constant()) <= maxNearStride * bytes,
                          .isRead = !access.writes() || !isCertain(&access),
                          .isWritten = std::ranges::any_of(accesses, &Access::writes)};
        for (const Access* each : accesses)
            staged.ids.insert(each->node->id);
        for (int axis = 0; axis < 3; ++axis)
            staged.variesOn[axis] =
                access.offset.mentions([&](const Atom& atom) { return isPositional(atom) && atom.value == axis; });

        // The tile must hold the only copy that the loop uses, and each iteration an element of its own.
        const auto usesRoot = std::ranges::count(m_inside, access.root, &Access::root);
        if (isWrittenInside(access.root) && (size_t(usesRoot) != accesses.size() || !staged.runsAlongLoop))
            return std::nullopt;
        if (isUneven() && (!staged.runsAlongLoop || staged.variesOn == std::array<bool, 3>{}))
            return std::nullopt;
        if (isUneven() || staged.isWritten)
            staged.variesOn = {true, true, true};
        return staged;
    }

    const Draft& m_draft;
    const KernelFacts& m_facts;
    const Loop& m_loop;
    NodePtr m_body;
    std::vector<const Access*> m_inside;
};

struct Candidates {
    Staging staging;
    bool stores = false;
};

Candidates candidatesIn(const Draft& draft)
{
    Candidates found;
    for (const Loop& loop : draft.facts().loops) {
        const LoopReader reader(draft, loop);
        std::vector<StagedLoad> loads = reader.elements();
        if (loads.empty())
            continue;
        found.staging.loops[loop.node->id] = std::move(loads);
        found.stores = found.stores || reader.stores();
        if (reader.isUneven())
            found.staging.unevenLoops.insert(loop.node->id);
    }
    return found;
}

bool fits(const Draft& draft, const Staging& staging, int64_t rows)
{
    int64_t sharedBytes = 0;
    for (const auto& [loop, loads] : staging.loops) {
        for (const StagedLoad& load : loads) {
            const TileShape tile = tileShapeOf(load, draft);
            // A build that widens four-byte elements halves the depth.
            const int64_t bytes = load.bytes == sizeof(float) ? load.bytes : reservedBytesOf(draft, load.bytes);
            sharedBytes += rows * tile.pitch * bytes + (tile.slots * (tile.isBySlot ? 2 : 1) + 2) * bytesPerWalk;
        }
    }
    return sharedBytes <= maxSharedBytes;
}

Refusable<Offer> prepare(const Draft& draft)
{
    if (draft.facts().loops.empty())
        return draft.moot("the kernel has no loop");
    if (std::optional<Refusal> obstacle = itemsObstacle(draft))
        return *obstacle;
    const Staging staging = candidatesIn(draft).staging;
    if (staging.loops.empty())
        return Refusal{draft.facts().loops.back().node->range,
                       "no counted innermost loop walks an array at a fixed stride in every iteration"};
    if (draft.site->sharedBytes() || !draft.tables.empty())
        return Refusal{draft.site->launch->range, "the launch already uses shared memory"};

    const SourceRange loop =
        findNode(draft.body, [&](const NodePtr& node) { return staging.loops.contains(node->id); })->range;
    Offer offer{.range = {loop.file, loop.begin, loop.begin + 3},
                .description = "let the block load this loop's data together, ahead of time, through shared memory",
                .settings = {}};
    using Shapes = std::vector<std::pair<int64_t, int64_t>>;
    const Shapes forTiles{{16, 2}, {8, 2}, {32, 2}, {8, 4}, {16, 3}, {64, 2}, {4, 2}};
    const Shapes forUneven{{32, 2}, {16, 2}, {64, 2}, {8, 2}};
    const Shapes forRows{{128, 4}, {64, 4}, {128, 2}, {64, 2}, {256, 4}, {32, 4}, {256, 2}, {32, 2}, {16, 2}, {8, 2}};
    Draft mapped = draft;
    mapped.mapping = mappingOf(draft);
    mapped.staging = staging;
    for (const auto& [depth, buffers] : draft.itemCount() > 1 ? forTiles
             : staging.unevenLoops.empty()                    ? forRows
                                                              : forUneven) {
        if (fits(mapped, staging, depth * buffers))
            offer.settings.push_back(fmt::format("{}x{}", depth, buffers));
    }
    if (offer.settings.empty())
        return Refusal{offer.range, "its tiles would not fit a block's shared memory"};
    return offer;
}

Refusable<Draft> apply(Draft draft, const std::string& setting)
{
    const Candidates found = candidatesIn(draft);
    if (found.stores)
        requireNoOverlap(draft, draft.facts());
    draft.staging = found.staging;
    draft.staging.depth = std::stoi(setting);
    draft.staging.buffers = std::stoi(setting.substr(setting.find('x') + 1));
    ThreadMapping mapping = mappingOf(draft);
    if (mapping.axes.size() == 3 && volumeOf(mapping.block) < 32)
        return Refusal{draft.site->nameRange, "a block of three axes has no room for threads that help to load"};
    mapping.teams =
        mapping.axes.size() < 3 ? std::clamp<uint64_t>(minThreads / volumeOf(mapping.block), 1, maxTeams) : 1;
    draft.mapping = mapping;
    draft.changes.push_back(fmt::format("loops staged {} iterations at a time", draft.staging.depth));
    return draft;
}

} // namespace

const Rewrite stageLoads{"stage", "Stage loads in shared memory", prepare, apply, Rewrite::Role::Structural};

} // namespace heddle
