// Before:  sum += weights[k] * in[i + k];
// After:   sum += weights_constant[k] * in[i + k];   // the launcher copies the table before each launch
//
// A warp reads constant memory with one broadcast, often as an operand. The setting names the tables.
// Needs: an array that is only read, also through other pointers, at indices that all threads share; a bound on those
// that fits the room, which is guarded; no use of its address but to read; and a launch on the default stream, which
// orders the copy, the kernel and the next copy on each device.

#include "Footprint.h"
#include "LaunchConditions.h"
#include "LauncherHelpers.h"
#include "Overlap.h"
#include "Rewrite.h"
#include "analysis/ir/Build.h"
#include "analysis/ir/Printer.h"

#include <algorithm>
#include <fmt/format.h>

namespace heddle {

namespace {

using Kind = Node::Kind;

// Half of a module's 64 KiB. With the tables, that leaves a quarter for another build to grow into.
constexpr int64_t maxOwnConstantBytes = 32 << 10;
constexpr int64_t tableAlignment = 16;
// Each table costs a copy, which fewer reads than this cannot repay.
constexpr size_t maxTables = 4;
constexpr int minReads = 4;

struct Table {
    Root root;
    Footprint footprint;
    int64_t seenBytes = 0; ///< 0 where the evidence does not tell
};

struct Tables {
    LaunchSymbols symbols;
    std::vector<Table> all;
};

bool isTablePointer(const NodePtr& node, const Root& root)
{
    NodePtr object = node;
    while (object->is(Kind::Member) && !object->child(0)->type->isPointer())
        object = unwrapped(object->child(0));
    return object->is(Kind::Variable) && object->variable == root.variable
        && withoutSpaces(describe(node)) == root.name;
}

bool isWrittenZero(const Node& node)
{
    return node.is(Kind::Literal) && node.hasText && node.integer == 0;
}

bool isReadAlike(const Root& root, const Draft& draft, const KernelFacts& facts)
{
    const auto differs = [](const Atom& atom) {
        return atom.kind == Atom::Kind::ThreadIdx || atom.kind == Atom::Kind::BlockIdx || atom.kind == Atom::Kind::Data
            || atom.kind == Atom::Kind::Unknown;
    };
    int reads = 0;
    for (const Access& access : facts.accesses) {
        if (access.root != root)
            continue;
        // Intrinsics such as __ldg take only addresses of global memory.
        const bool isByIntrinsic = access.node->is(Kind::Call) && access.node->callee->intrinsic != Intrinsic::None;
        if (access.writes() || access.offset.mentions(differs) || isByIntrinsic)
            return false;
        reads += access.loops.empty() ? 1 : minReads;
    }
    return reads >= minReads && findNode(draft.body, [&](const NodePtr& node) { return isTablePointer(node, root); });
}

/// Code that could tell a table's copy from the table.
NodePtr findUseOfAddress(const Draft& draft, const KernelFacts& facts)
{
    for (const Access& access : facts.accesses) {
        const auto isPointer = [](const Field& scalar) { return scalar.type->isPointer(); };
        if (access.writes() && std::ranges::any_of(scalarsOf(*access.type), isPointer))
            return access.node;
    }
    return findNodeRun(draft, facts, [](const NodePtr& node) {
        if (node->is(Kind::Cast))
            return node->type->kind == Type::Kind::Integer && node->child(0)->type->isPointer();
        return node->is(Kind::Binary) && node->child(0)->type->isPointer() && node->child(1)->type->isPointer();
    });
}

bool hasRoomForTables(const Program& program)
{
    std::map<std::string, int64_t> sizes;
    for (const Function& function : program.functions) {
        forEachNode(function.body, [&](const NodePtr& node) {
            if (node->variable && node->variable->storage == Variable::Storage::Constant)
                sizes[node->variable->qualifiedName + " " + node->variable->name] = node->variable->type->bytes;
        });
    }
    int64_t bytes = 0;
    for (const auto& [name, size] : sizes)
        bytes += size;
    // The size of a variable that no function names is not known.
    const auto isUnmeasured = [&](const Outline::Declaration& declaration) {
        const auto isIt = [&](const auto& entry) { return entry.first.ends_with(" " + declaration.names.front()); };
        const std::string_view text = declaration.range.text();
        return !declaration.names.front().empty()
            && wordsBehind(text.substr(0, text.find('{')), program).contains("__constant__")
            && std::ranges::none_of(sizes, isIt);
    };
    return bytes <= maxOwnConstantBytes && std::ranges::none_of(program.outline.declarations, isUnmeasured);
}

Refusable<Table> examine(const Root& root, const Draft& draft, const LaunchSymbols& symbols)
{
    const KernelFacts& facts = draft.facts();
    const SourceRange& place = std::ranges::find(facts.accesses, root, &Access::root)->node->range;
    const auto isMoved = [&](const NodePtr& node) { return assignedVariable(*node) == root.variable.get(); };
    if (const NodePtr move = findNode(draft.body, isMoved))
        return Refusal{move->range, fmt::format("the kernel changes the pointer '{}'", root.name)};
    const std::optional<Footprint> footprint = footprintOf(root, draft, facts, symbols);
    if (!footprint || root.element->alignment > tableAlignment)
        return Refusal{place, fmt::format("the launch's arguments give no limit to the size of '{}'", root.name)};

    const auto seenValue = [&](const Atom& atom) -> std::optional<int64_t> {
        const auto seen = draft.evidence.integers.find(atom.name);
        if (seen != draft.evidence.integers.end())
            return seen->second;
        return atom.kind == Atom::Kind::Constant ? std::optional(atom.value) : std::nullopt;
    };
    const int64_t elements = footprint->elements.evaluate(seenValue).value_or(0);
    if (elements > tableMemoryBytes / root.element->bytes) {
        return Refusal{place,
                       fmt::format("the {} elements of '{}' take more than the {} KiB that are set aside for tables",
                                   elements, root.name, tableMemoryBytes >> 10)};
    }
    return Table{root, *footprint, elements * root.element->bytes};
}

Refusable<Tables> findTables(const Draft& draft)
{
    const KernelFacts& facts = draft.facts();
    std::vector<Root> roots = facts.argumentRoots();
    std::erase_if(roots, [&](const Root& root) { return !isReadAlike(root, draft, facts); });
    if (roots.empty())
        return draft.moot("the kernel has no array that all threads read alike");
    if (std::optional<Refusal> obstacle = overlapObstacle(draft, facts))
        return *obstacle;
    if (const NodePtr& stream = draft.site->stream(); stream && !isWrittenZero(*uncast(stream)))
        return Refusal{stream->range, "launches on different streams would share one copy of the table"};
    if (const NodePtr use = findUseOfAddress(draft, facts))
        return Refusal{use->range, fmt::format("'{}' may depend on where a table lies", describe(use))};
    if (!hasRoomForTables(*draft.program))
        return Refusal{draft.kernel->nameRange, "the program's own variables may need the constant memory"};
    const Refusable<LaunchSymbols> symbols = launchSymbolsOf(draft, facts);
    if (!symbols)
        return symbols.error();

    Tables tables{*symbols};
    std::optional<Refusal> refusal;
    for (const Root& root : roots) {
        if (const Refusable<Table> table = examine(root, draft, *symbols))
            tables.all.push_back(*table);
        else
            refusal = table.error();
    }
    return refusal && tables.all.empty() ? Refusable<Tables>(*refusal) : tables;
}

int64_t roomForEachOf(size_t tableCount)
{
    return tableMemoryBytes / int64_t(tableCount) / tableAlignment * tableAlignment;
}

/// By setting: all the tables if they fit together, then each alone.
std::vector<std::pair<std::string, std::vector<Table>>> choicesAmong(const std::vector<Table>& tables)
{
    std::vector<std::pair<std::string, std::vector<Table>>> choices;
    std::string names;
    for (const Table& table : tables) {
        choices.emplace_back(table.root.name, std::vector{table});
        names += (names.empty() ? "" : "+") + table.root.name;
    }
    const auto fits = [&](const Table& table) { return table.seenBytes <= roomForEachOf(tables.size()); };
    if (tables.size() > 1 && tables.size() <= maxTables && std::ranges::all_of(tables, fits))
        choices.emplace(choices.begin(), names, tables);
    return choices;
}

Refusable<Offer> prepare(const Draft& draft)
{
    const Refusable<Tables> tables = findTables(draft);
    if (!tables)
        return tables.error();
    Offer offer{.range = tables->all.front().root.variable->nameRange, .settings = {}};
    for (const auto& [setting, chosen] : choicesAmong(tables->all))
        offer.settings.push_back(setting);
    offer.description = fmt::format("read {} from constant memory", replacedAll(offer.settings.front(), "+", ", "));
    return offer;
}

/// The prologue declares the copy as a pointer of the table's type. The body's IR takes it for the array behind that,
/// so that later rewrites see which memory it is.
void readFromCopy(Draft& draft, const Root& root, int64_t offset)
{
    static const Type array{.kind = Type::Kind::Array, .element = types::int32()};
    const VariablePtr copy = build::variable(draft.freshName(std::string(wordsIn(root.name).back()) + "_constant"),
                                             &array, Variable::Storage::Constant);
    const std::string place = tableMemoryName(*draft.program) + (offset == 0 ? "" : fmt::format(" + {}", offset));
    const std::string address = fmt::format("reinterpret_cast<decltype(&*{})>({})", root.name, place);
    draft.prologue.push_back(build::declare("const auto", copy, build::constant(address, 0, pointerOf(root)->type)));
    draft.body = replaceTopDown(draft.body, [&](const NodePtr& node) -> NodePtr {
        if (!isTablePointer(node, root))
            return nullptr;
        return std::make_shared<const Node>(
            Node{.kind = Kind::Cast, .type = node->type, .children = {build::use(copy)}});
    });
}

Refusable<Draft> apply(Draft draft, const std::string& setting)
{
    const Tables tables = *findTables(draft);
    const auto choices = choicesAmong(tables.all);
    const std::vector<Table>& chosen =
        std::ranges::find(choices, setting, [](const auto& choice) { return choice.first; })->second;
    requireNoOverlap(draft, draft.facts());
    const int64_t room = roomForEachOf(chosen.size());
    int64_t offset = 0;
    for (const Table& table : chosen) {
        requireConditions(draft, table.footprint.conditions, tables.symbols);
        draft.require(helperCall(*draft.program, LauncherHelper::FillTable,
                                 {build::literal(offset), build::literal(room), pointerOf(table.root),
                                  realExpressionOf(table.footprint.elements, tables.symbols)}));
        readFromCopy(draft, table.root, offset);
        offset += room;
    }
    draft.changes.push_back(replacedAll(setting, "+", " and ") + " in constant memory");
    return draft;
}

} // namespace

const Rewrite constantTables{"constant", "Constant memory", prepare, apply};

} // namespace heddle
