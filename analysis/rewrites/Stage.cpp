// Before:  for (int k = 0; k < n; k++)         each thread loads for itself, one element after another
//              sum += a[row * n + k] * b[k];
// After:   the block loads `depth` iterations' worth together, into shared memory, while it works on those before.
//
// Loads become coalesced whatever their stride, many are in flight, and threads share what they have in common. Each
// thread still takes its own elements in their order. The setting is the depth. See StagedLoop.h for the code.
// Needs: threads that do not cooperate, and a counted loop that writes no memory, that all threads run alike, and in
// which the load runs every time, at an address that moves by a fixed stride. Only what a thread of the original
// would load is loaded.

#include "LogicalThreads.h"
#include "Rewrite.h"
#include "StagedLoop.h"
#include "analysis/ir/Printer.h"

#include <algorithm>
#include <fmt/format.h>

namespace heddle {

namespace {

using Kind = Node::Kind;

constexpr int64_t maxSharedBytes = 48 << 10;
// Each thread holds its part of the next tile in registers.
constexpr int64_t maxPrefetchBytes = 640;

bool isLaunchInvariant(const Polynomial& value)
{
    return !value.mentions([](const Atom& atom) {
        return atom.kind != Atom::Kind::Parameter && atom.kind != Atom::Kind::Constant
            && atom.kind != Atom::Kind::Operation;
    });
}

/// Whether `target` is evaluated whenever `node` is.
bool alwaysReaches(const NodePtr& node, const NodePtr& target)
{
    if (!node || node == target)
        return node != nullptr;
    const bool chooses = node->is(Kind::If) || node->is(Kind::Conditional) || node->is(Kind::Switch)
        || node->is(Kind::Binary, "&&") || node->is(Kind::Binary, "||");
    if (node->isLoop() || chooses)
        return chooses && alwaysReaches(node->child(0), target);
    return std::ranges::any_of(node->children, [&](const NodePtr& child) { return alwaysReaches(child, target); });
}

/// Whether the address can be worked out before the loop, for any value of its counter.
bool dependsOnlyOnCounter(const Access& load, const Loop& loop, const KernelFacts& facts)
{
    const auto changes = [&](const Variable* variable) {
        return facts.escaped.contains(variable) || findNode(loopBody(*loop.node), [&](const NodePtr& node) {
                   return assignedVariable(*node) == variable
                       || (node->is(Kind::Declare) && node->variable.get() == variable);
               });
    };
    return !findNode(load.node, [&](const NodePtr& node) {
        const bool isUsersCall = node->is(Kind::Call) && node->callee->intrinsic != Intrinsic::Pure;
        return isUsersCall || assignedVariable(*node) || (node->is(Kind::Variable) && changes(node->variable.get()));
    });
}

/// `a[0]` or `stars[0].x`: an element of the load's type, reached from the argument itself.
std::optional<std::string> typeWitnessOf(const Access& load)
{
    const std::string ending = load.node->is(Kind::Member) ? "." + load.node->text : "";
    std::string first = load.root.name + "[0]";
    const Type* element = load.root.element;
    for (; element->kind == Type::Kind::Array; element = element->element)
        first += "[0]";
    // A cast on the way, or an enumeration that `+` would promote, gives the load another type.
    const bool isCast = findNode(load.node->child(0),
                                 [](const NodePtr& node) {
                                     return node->is(Kind::Cast) && !node->text.empty() && node->type->isPointer();
                                 })
        != nullptr;
    const bool isNumber =
        std::set<std::string_view>{"int", "long", "float", "double"}.contains(wordsIn(load.type->spelling).back());
    for (const Field& scalar : scalarsOf(*element)) {
        if (scalar.name == ending && scalar.type->spelling == load.type->spelling && isNumber && !isCast
            && element->bytes % load.type->bytes == 0)
            return first + ending;
    }
    return std::nullopt;
}

std::optional<StagedLoad> stagedLoadOf(const Draft& draft, const Access& load, const Loop& loop,
                                       const KernelFacts& facts)
{
    const std::optional<Polynomial> stride = load.offset.coefficientOf(loop.iteration);
    const bool isUnsteady = load.offset.mentions([&](const Atom& atom) { return atom.kind == Atom::Kind::Unknown; });
    const NodePtr spelled =
        findNode(loop.node, [&](const NodePtr& node) { return node->hasText && unwrapped(node) == load.node; });
    if (load.root.kind != Root::Kind::Argument || load.function != draft.kernel || !load.type->isArithmetic()
        || load.type->bytes < 4 || (!load.node->is(Kind::Index) && !load.node->is(Kind::Member)) || !spelled || !stride
        || *stride == 0 || !isLaunchInvariant(*stride) || isUnsteady || !alwaysReaches(loopBody(*loop.node), load.node)
        || !dependsOnlyOnCounter(load, loop, facts))
        return std::nullopt;

    StagedLoad staged{.ids = {load.node->id}, .key = withoutSpaces(describe(spelled)), .bytes = load.type->bytes};
    staged.stem =
        std::string(wordsIn(load.root.name).back()) + (load.node->is(Kind::Member) ? "_" + load.node->text : "");
    const std::optional<std::string> witness = typeWitnessOf(load);
    if (!witness)
        return std::nullopt;
    staged.typeWitness = *witness;
    staged.isContiguous = load.node->is(Kind::Index) && *stride == load.type->bytes;
    staged.runsAlongLoop = stride->constant().has_value() && std::abs(*stride->constant()) <= 8 * load.type->bytes;
    for (int axis = 0; axis < 3; ++axis) {
        staged.variesOn[axis] = load.offset.mentions([&](const Atom& atom) {
            return (atom.kind == Atom::Kind::ThreadIdx || atom.kind == Atom::Kind::BlockIdx) && atom.value == axis;
        });
    }
    return staged;
}

bool isStageable(const Draft& draft, const Loop& loop, const KernelFacts& facts)
{
    const auto leaves = [](const NodePtr& node) {
        return node->is(Kind::Break) || node->is(Kind::Continue) || node->is(Kind::Return);
    };
    const auto writesInside = [&](const Access& access) {
        return access.writes() && access.root.kind != Root::Kind::Private && access.isInside(loop.node);
    };
    const auto isPositional = [](const Atom& atom) {
        return atom.kind == Atom::Kind::ThreadIdx || atom.kind == Atom::Kind::BlockIdx;
    };
    const bool isShort = loop.bound.constant() && loop.start.constant() && *(loop.bound - loop.start).constant() < 16;
    return loop.function == draft.kernel && loop.node->hasText && loop.counter && loop.counter->type->bytes >= 4
        && loop.step == 1 && (loop.comparison == "<" || loop.comparison == "<=")
        && unwrapped(loop.node->child(1))->child(1)->type->isIntegral() && !isShort
        && !loop.start.mentions(isPositional) && !loop.bound.mentions(isPositional) && !findNode(loop.node, leaves)
        && std::ranges::none_of(facts.accesses, writesInside);
}

std::map<int, std::vector<StagedLoad>> loadsIn(const Draft& draft, const KernelFacts& facts)
{
    std::map<int, std::vector<StagedLoad>> loops;
    for (const Access& access : facts.accesses) {
        if (access.loops.empty() || !isStageable(draft, facts.loops[access.loops.back()], facts))
            continue;
        const Loop& loop = facts.loops[access.loops.back()];
        std::optional<StagedLoad> load = stagedLoadOf(draft, access, loop, facts);
        // A staged loop holds barriers, so it cannot lie in the unstaged remainder of another.
        if (!load || findNode(loopBody(*loop.node), [](const NodePtr& node) { return node->isLoop(); }))
            continue;
        std::vector<StagedLoad>& loads = loops[loop.node->id];
        if (const auto same = std::ranges::find(loads, load->key, &StagedLoad::key); same != loads.end())
            same->ids.insert(access.node->id);
        else
            loads.push_back(std::move(*load));
    }
    return loops;
}

bool fits(const Draft& draft, const std::map<int, std::vector<StagedLoad>>& loops, int64_t depth)
{
    const ThreadMapping mapping = mappingOf(draft);
    // Where another build may widen the elements, the tiles must fit even so.
    const auto mayWiden = [&](const VariablePtr& parameter) {
        const std::vector<std::string_view> words = wordsIn(parameter->declaration.text());
        return parameter->type->isPointer() && std::any_of(words.begin(), words.end() - 1, [&](std::string_view word) {
                   return isNamedByUser(*draft.program, word);
               });
    };
    const bool widens =
        !draft.kernel->templateArguments.empty() || std::ranges::any_of(draft.kernel->parameters, mayWiden);
    int64_t sharedBytes = 0;
    for (const auto& [loop, loads] : loops) {
        int64_t prefetchBytes = 0;
        for (const StagedLoad& load : loads) {
            const TileShape tile = tileShapeOf(load, mapping, depth);
            sharedBytes += (depth * tile.pitch * (widens ? 8 : load.bytes) + tile.slots * 8 + 40);
            prefetchBytes += tile.loadsPerThread * load.bytes;
        }
        if (prefetchBytes > maxPrefetchBytes)
            return false;
    }
    return sharedBytes <= maxSharedBytes;
}

Refusable<Offer> prepare(const Draft& draft)
{
    if (std::optional<Refusal> obstacle = itemsObstacle(draft))
        return *obstacle;
    const std::map<int, std::vector<StagedLoad>> loops = loadsIn(draft, draft.facts());
    if (loops.empty())
        return draft.facts().loops.empty() ? draft.moot("the kernel has no loop")
                                           : Refusal{draft.facts().loops.back().node->range,
                                                     "no innermost loop that all threads run alike, and that stores "
                                                     "nothing, walks an array at a fixed stride"};
    if (draft.site->sharedBytes() || !draft.tables.empty())
        return Refusal{draft.site->launch->range, "the launch already uses shared memory"};

    const SourceRange loop = findNode(draft.body, [&](const NodePtr& node) { return loops.contains(node->id); })->range;
    Offer offer{.range = {loop.file, loop.begin, loop.begin + 3},
                .description = "let the block load this loop's data together, ahead of time, through shared memory",
                .settings = {}};
    const bool isTiled = volumeOf(mappingOf(draft).items) > 1;
    for (const int64_t depth : isTiled ? std::vector{16, 32, 8, 64} : std::vector{64, 128, 32, 16, 256, 512, 8}) {
        if (fits(draft, loops, depth))
            offer.settings.push_back(std::to_string(depth));
    }
    if (offer.settings.empty())
        return Refusal{offer.range, "its tiles would not fit a block's shared memory and registers"};
    return offer;
}

Refusable<Draft> apply(Draft draft, const std::string& depth)
{
    draft.mapping = mappingOf(draft);
    draft.staging = {std::stoi(depth), loadsIn(draft, draft.facts())};
    draft.changes.push_back(fmt::format("loads staged {} iterations ahead", depth));
    return draft;
}

} // namespace

const Rewrite stageLoads{"stage", "Stage loads in shared memory", prepare, apply, Rewrite::Role::Structural};

} // namespace heddle
