// Before:  each block loads a tile of A and one of B, and computes a tile of C.
// After:   each block runs four neighbouring blocks side by side. They keep a tile of B each, and share that of A.
//
// Every original block keeps its work, its phases and the order of its sums. The setting is an axis and a count: `x4`.
// Needs: what merge-threads needs, and shared variables of fixed size that the kernel's own body declares.

#include "ElementType.h"
#include "LaunchConditions.h"
#include "LogicalThreads.h"
#include "Rewrite.h"
#include "Uniformity.h"
#include "WrittenNames.h"
#include "analysis/ir/Build.h"
#include "analysis/ir/Printer.h"

#include <algorithm>
#include <fmt/format.h>

namespace heddle {

namespace {

using Kind = Node::Kind;
using Variables = std::set<const Variable*>;

constexpr int64_t maxSharedBytes = 48 << 10;
constexpr uint64_t maxItems = 64;

bool isShared(const NodePtr& node)
{
    return node->variable && node->variable->storage == Variable::Storage::Shared;
}

/// The shared variable of which `node` is a single number, reached by indices alone.
const Variable* ownerOf(const NodePtr& node)
{
    NodePtr base = unwrapped(node);
    if (!base->type->isArithmetic())
        return nullptr;
    while (base->is(Kind::Index))
        base = uncast(base->child(0));
    return base->is(Kind::Variable) && isShared(base) && !base->type->isPointer() ? base->variable.get() : nullptr;
}

/// Finds the shared variables that merged blocks cannot have in common. One copy serves if every block would store the
/// same values there, and never stores to what it has read since the last barrier.
class SharedContents {
public:
    SharedContents(const Draft& draft, int axis)
    {
        for (const Access& access : draft.facts().accesses) {
            if (access.root.kind != Root::Kind::Shared)
                continue;
            if (access.function != draft.kernel || ownerOf(access.node) != access.root.variable.get())
                m_copied.insert(access.root.variable.get());
            else
                (access.writes() ? m_stores : m_loads).insert(access.node->id);
        }
        const VariablePtr block = build::variable("", types::uint32());
        for (size_t known = SIZE_MAX; known != m_copied.size();) {
            known = m_copied.size();
            const NodePtr body = replaceTopDown(draft.body, [&](const NodePtr& node) -> NodePtr {
                if (node->is(Kind::Builtin, "blockIdx") && node->integer == axis)
                    return build::use(block);
                const bool isCopied = node->is(Kind::Variable) && m_copied.contains(node->variable.get());
                return isCopied ? build::index(node, build::use(block), node->type) : nullptr;
            });
            m_uniformity.emplace(body->children, std::set<const Node*>(), *block, draft.facts().escaped);
            m_read.clear();
            m_hasDiverged = false;
            visit(body, true, true);
        }
    }

    const Variables& copied() const { return m_copied; }

private:
    /// `isAlike`: all the blocks come here or none does. `isCertain`: no jump can skip a barrier here.
    void visit(const NodePtr& node, bool isAlike, bool isCertain)
    {
        if (!node)
            return;
        if (isBarrier(node) && isCertain)
            m_read.clear();
        if (node->is(Kind::Expression) && node->child(0)->is(Kind::Assign, "=") && ownerOf(node->child(0)->child(0)))
            return visitStore(*node->child(0), isAlike && !m_hasDiverged);
        m_hasDiverged = m_hasDiverged || (node->is(Kind::Return) && !isAlike);
        if (m_stores.contains(node->id))
            m_copied.insert(ownerOf(node));
        if (m_loads.contains(node->id))
            m_read.insert(ownerOf(node));

        const bool governs = node->is(Kind::If) || node->is(Kind::Switch) || node->isLoop();
        const auto jumps = [](const NodePtr& inner) { return inner->is(Kind::Break) || inner->is(Kind::Continue); };
        const bool staysAlike = isAlike && (!governs || m_uniformity->hasSharedControl(node));
        const bool staysCertain = isCertain && (!governs || (node->isLoop() && !findNode(node, jumps)));
        Variables before = governs ? m_read : Variables();
        for (int round = 0; round < (node->isLoop() ? 2 : 1); ++round) {
            for (const NodePtr& child : node->children)
                visit(child, staysAlike, staysCertain && (!governs || child == loopBody(*node)));
        }
        // A loop's header runs once more after its body.
        for (const NodePtr& child : node->isLoop() ? node->children : std::vector<NodePtr>())
            visit(child == loopBody(*node) ? nullptr : child, staysAlike, false);
        m_read.merge(before);
    }

    void visitStore(const Node& store, bool isAlike)
    {
        const NodePtr& target = unwrapped(store.child(0));
        for (const NodePtr& part : target->children)
            visit(part, isAlike, false);
        visit(store.child(1), isAlike, false);
        if (!isAlike || m_read.contains(ownerOf(target)) || !m_uniformity->isShared(target)
            || !m_uniformity->isShared(store.child(1)))
            m_copied.insert(ownerOf(target));
    }

    std::set<int> m_loads;
    std::set<int> m_stores;
    std::optional<Uniformity> m_uniformity;
    Variables m_copied;
    Variables m_read; ///< since the last barrier
    bool m_hasDiverged = false; ///< threads may have returned in some of the blocks only
};

std::vector<NodePtr> sharedDeclarationsOf(const Draft& draft)
{
    std::vector<NodePtr> declarations;
    forEachNode(draft.body, [&](const NodePtr& node) {
        if (node->is(Kind::Declare) && isShared(node))
            declarations.push_back(node);
    });
    return declarations;
}

int64_t alignmentOf(const Type& type)
{
    if (type.kind == Type::Kind::Array)
        return alignmentOf(*type.element);
    return type.kind == Type::Kind::Record ? type.alignment : type.bytes;
}

std::optional<Refusal> copyObstacle(const Draft& draft)
{
    const std::vector<NodePtr> declarations = sharedDeclarationsOf(draft);
    for (const Access& access : draft.facts().accesses) {
        const bool isDeclared = std::ranges::contains(declarations, access.root.variable, &Node::variable);
        if (access.root.kind == Root::Kind::Unknown || (access.root.kind == Root::Kind::Shared && !isDeclared))
            return Refusal{access.node->range, "this may be shared memory that the kernel's own body does not declare"};
        // An attribute aligns only the first copy.
        const auto needsMoreAlignment = [&](const NodePtr& node) {
            return node->is(Kind::Cast) && node->type->isPointer()
                && alignmentOf(*node->type->element) > alignmentOf(*access.root.variable->type);
        };
        if (isDeclared && !ownerOf(access.node) && findNodeRun(draft, draft.facts(), needsMoreAlignment))
            return Refusal{access.node->range,
                           fmt::format("the copies of '{}' may not be aligned for this access", access.root.name)};
    }
    for (const NodePtr& declaration : declarations) {
        const Variable& variable = *declaration->variable;
        const auto isSpelledOut = [&](const NodePtr& node) {
            return node->is(Kind::Declarations) && node->hasText && std::ranges::contains(node->children, declaration);
        };
        // These would see the new dimension.
        const auto asksForType = [](std::string_view word) { return word == "sizeof" || word == "decltype"; };
        if (variable.type->bytes == 0 || draft.site->sharedBytes() || !variable.nameRange
            || !findNode(draft.body, isSpelledOut))
            return Refusal{variable.declaration,
                           fmt::format("'{}' cannot be declared once for each block", variable.name)};
        if (std::ranges::any_of(wordsBehind(draft.kernel->body->range.text(), *draft.program), asksForType))
            return Refusal{variable.declaration, fmt::format("the kernel may ask for the size of '{}'", variable.name)};
    }
    return std::nullopt;
}

/// The test that no dimension of a copied array has grown in this build. Nothing if the launcher cannot make it.
std::optional<std::vector<NodePtr>> sizeTestsOf(const Draft& draft)
{
    std::vector<NodePtr> tests;
    LaunchSymbols symbols;
    for (const NodePtr& declaration : sharedDeclarationsOf(draft)) {
        const std::vector<SourceRange> dimensions = writtenDimensions(*declaration->variable);
        size_t rank = 0;
        for (const Type* type = declaration->variable->type; type->kind == Type::Kind::Array; type = type->element) {
            const int64_t length = type->bytes / type->element->bytes;
            const std::optional<Polynomial> size = rank < dimensions.size()
                ? addConstant(symbols, draft, trimmed(dimensions[rank++].text()), length)
                : std::nullopt;
            if (!size)
                return std::nullopt;
            const NodePtr test = build::binary("<=", expressionOf(*size, symbols), build::literal(length));
            if (!size->constant() && !std::ranges::contains(tests, describe(test), describe))
                tests.push_back(test);
        }
    }
    return tests;
}

int64_t sharedBytesOf(const Draft& draft, const Variables& copied, uint32_t count)
{
    int64_t bytes = 0;
    for (const NodePtr& declaration : sharedDeclarationsOf(draft)) {
        const Type* element = declaration->variable->type;
        int64_t elements = 1;
        for (; element->kind == Type::Kind::Array; element = element->element)
            elements *= element->bytes / element->element->bytes
                + (element->element->kind == Type::Kind::Array ? 0 : declaration->integer);
        const int64_t copies = copied.contains(declaration->variable.get()) ? count : 1;
        const int64_t widest = hasChangeableType(*declaration->variable, *draft.program) ? sizeof(double) : 0;
        bytes += copies * elements * std::max(widest, reservedBytesOf(draft, element->bytes))
            + int64_t(alignof(std::max_align_t));
    }
    return bytes;
}

Refusable<Offer> prepare(const Draft& draft)
{
    if (std::optional<Refusal> obstacle = mergeObstacle(draft))
        return *obstacle;
    if (std::optional<Refusal> obstacle = copyObstacle(draft))
        return *obstacle;
    Offer offer{.range = draft.facts().find(Cooperation::Kind::Barrier)->node->range,
                .description = "let each block do the work of several, and load once what they have in common",
                .settings = {}};
    if (!sizeTestsOf(draft))
        return Refusal{offer.range, "the size of a shared array is not one that the launcher can test"};
    std::map<int, Variables> copiedOn;
    for (int axis = 0; axis < 3; ++axis) {
        if (findNode(draft.body,
                     [&](const NodePtr& node) { return node->is(Kind::Builtin, "blockIdx") && node->integer == axis; }))
            copiedOn[axis] = SharedContents(draft, axis).copied();
    }
    for (const uint32_t count : {4, 2, 8}) {
        for (const auto& [axis, copied] : copiedOn) {
            if (sharedBytesOf(draft, copied, count) <= maxSharedBytes && draft.itemCount() * count <= maxItems)
                offer.settings.push_back("xyz"[axis] + std::to_string(count));
        }
    }
    if (offer.settings.empty())
        return Refusal{offer.range, "the arrays of several blocks would not fit one block's shared memory"};
    return offer;
}

Refusable<Draft> apply(Draft draft, const std::string& setting)
{
    const int axis = setting[0] - 'x';
    const std::vector<NodePtr> tests = *sizeTestsOf(draft);
    for (const NodePtr& test : tests)
        draft.require(test);
    draft.blockMerge = {axis, uint32_t(std::stoi(setting.substr(1))), SharedContents(draft, axis).copied(),
                        describe(build::chain("&&", tests))};
    draft.changes.push_back(fmt::format("{} blocks along {} merged into one", draft.blockMerge->count, setting[0]));
    return draft;
}

} // namespace

const Rewrite mergeBlocks{"merge-blocks", "Merge blocks", prepare, apply, Rewrite::Role::Structural, 2};

} // namespace heddle
