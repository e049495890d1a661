// Before:  __shared__ float tile[TILE][TILE];        a column lies in one bank
// After:   __shared__ float tile[TILE][TILE + 1];    a column lies across all banks
//
// The setting is the number of elements added to each row.
// Needs: the array is only ever named as one whole element, `tile[i][j]`; the last index stays inside its row, which
// is proved or guarded; nothing takes the array's size; and the kernel's shared memory stays within 48 KiB.

#include "LaunchConditions.h"
#include "Rewrite.h"
#include "analysis/ir/Build.h"
#include "analysis/ir/Printer.h"

#include <algorithm>
#include <fmt/format.h>
#include <numeric>

namespace heddle {

namespace {

using Kind = Node::Kind;

// The CUDA programming guide's limit on a block's static shared memory, and the layout of its banks.
constexpr int64_t maxSharedBytes = int64_t{48} * 1024;
constexpr int64_t bankBytes = 4;
constexpr int64_t bankCount = 32;
constexpr int64_t widestAlignment = 16;

struct PaddableArray {
    NodePtr declaration;
    Conditions conditions;
    std::vector<int64_t> rowSteps; ///< how many rows apart neighbouring lanes are, where that is known
};

struct Padding {
    LaunchSymbols symbols;
    std::vector<PaddableArray> arrays;
};

size_t rankOf(const Type& type)
{
    return type.kind == Type::Kind::Array ? 1 + rankOf(*type.element) : 0;
}

const Type& rowOf(const Variable& array)
{
    const Type* row = array.type;
    while (rankOf(*row) > 1)
        row = row->element;
    return *row;
}

/// How many subscripts lead from `array` to `node`, or -1 if it is something else.
int subscriptsOf(const NodePtr& wrapped, const Variable& array)
{
    const NodePtr& node = unwrapped(wrapped);
    if (node->is(Kind::Variable))
        return node->variable.get() == &array ? 0 : -1;
    if (node->is(Kind::Cast, "") && unwrapped(node->child(0))->type->kind == Type::Kind::Array)
        return subscriptsOf(node->child(0), array);
    const int inner = node->is(Kind::Index) ? subscriptsOf(node->child(0), array) : -1;
    return inner < 0 ? -1 : inner + 1;
}

/// A use that is not one whole element, or that takes an element's address for anything but an atomic.
NodePtr findLayoutUse(const NodePtr& node, const Variable& array, bool isInAtomic = false)
{
    if (!node)
        return nullptr;
    const int rank = int(rankOf(*array.type));
    const int subscripts = subscriptsOf(node, array);
    if (subscripts >= 0 && subscripts < rank)
        return node;
    if (subscripts == rank) {
        for (NodePtr part = uncast(node); part->is(Kind::Index); part = uncast(part->child(0))) {
            if (NodePtr use = findLayoutUse(part->child(1), array))
                return use;
        }
        return nullptr;
    }
    if (node->is(Kind::Unary, "&") && !isInAtomic) {
        const auto mayBeElement = [&](const NodePtr& part) {
            return part->is(Kind::Variable)
                && (part->variable.get() == &array || part->variable->type->kind == Type::Kind::Reference);
        };
        if (findNode(node, mayBeElement))
            return node;
    }
    const bool isAtomic = node->is(Kind::Call) && node->callee && node->callee->intrinsic == Intrinsic::Atomic;
    for (const NodePtr& child : node->children) {
        if (NodePtr use = findLayoutUse(child, array, isAtomic))
            return use;
    }
    return nullptr;
}

/// The IR keeps no operand of sizeof or decltype, so the text is searched, a statement at a time.
SourceRange findMeasurement(const Draft& draft, const Variable& array)
{
    const SourceRange& body = draft.kernel->body->range;
    int begin = body.begin;
    for (const std::string_view statement : split(body.text(), ';')) {
        const std::set<std::string_view> words = wordsBehind(statement, *draft.program);
        const auto measures = [](std::string_view word) {
            return word == "sizeof" || word == "decltype" || word.contains("typeof");
        };
        if (words.contains(array.name) && std::ranges::any_of(words, measures))
            return {body.file, skipTrivia(body.file->text(), begin), begin + int(statement.size())};
        begin += int(statement.size()) + 1;
    }
    return {};
}

/// The body with every subscript of `array` but the last made zero, so that its offsets lie within a row.
NodePtr inFirstRow(const NodePtr& body, const Variable& array)
{
    return replaceBottomUp(body, [&](const NodePtr& node) {
        if (!node->is(Kind::Index) || node->type->kind != Type::Kind::Array || subscriptsOf(node, array) < 0)
            return node;
        return withChildren(node, {node->child(0), build::binary("*", node->child(1), build::literal(0))});
    });
}

std::optional<Polynomial> rowLengthOf(const Draft& draft, const Variable& array, LaunchSymbols& symbols)
{
    std::string_view spelling = trimmed(writtenDimensions(array).back().text());
    const NodePtr local = findNode(draft.kernel->body, [&](const NodePtr& node) {
        return node->is(Kind::Declare) && node->variable->name == spelling;
    });
    const auto isNamesake = [&](const NodePtr& node) {
        return node->is(Kind::Declare) && node != local && node->variable->name == spelling;
    };
    if (local && local->child(0) && local->child(0)->hasText && !findNode(draft.kernel->body, isNamesake))
        spelling = local->child(0)->range.text();
    return addConstant(symbols, draft, spelling, rowOf(array).bytes / rowOf(array).element->bytes);
}

Refusable<PaddableArray> examine(const Draft& draft, const KernelFacts& facts, const NodePtr& declaration,
                                 LaunchSymbols& symbols)
{
    const Variable& array = *declaration->variable;
    const auto refusal = [&](const SourceRange& range, fmt::format_string<const std::string&> reason) {
        return Refusal{range, fmt::format(reason, array.name)};
    };
    if (declaration->integer > 0 || writtenDimensions(array).size() != rankOf(*array.type) || array.type->bytes == 0)
        return refusal(array.declaration, "the sizes of '{}' are not written out in its declaration");
    if (const NodePtr use = findLayoutUse(draft.body, array))
        return refusal(use->range, "'{}' is used through a pointer, which sees its layout");
    if (const SourceRange measurement = findMeasurement(draft, array))
        return refusal(measurement, "the size or type of '{}' may be taken here");
    const std::optional<Polynomial> length = rowLengthOf(draft, array, symbols);
    if (!length)
        return refusal(array.declaration, "the row length of '{}' has no name outside the kernel");

    const KernelFacts columns = deriveFacts(*draft.kernel, inFirstRow(draft.body, array));
    const Type& row = rowOf(array);
    const std::string lane = builtinPolynomial("threadIdx", 0).toString();
    PaddableArray result{declaration};
    bool rowVaries = false;
    for (size_t index = 0; index < columns.accesses.size(); ++index) {
        const Access& access = columns.accesses[index];
        if (access.root.variable.get() != &array)
            continue;
        Ranges ranges(columns, symbols);
        ranges.assume(*length - 1);
        ranges.enter(access);
        ranges.learnOperations(access.offset);
        const Polynomial last = *length * row.element->bytes - access.type->bytes;
        const Proof proof = both(result.conditions, ranges.proveBetween(0, access.offset, last, Latitude::Limits));
        if (!proof)
            return Refusal{access.node->range, fmt::format("'{}' may reach past its row", describe(access.node))};
        result.conditions = *proof;

        const Polynomial rowStart = facts.accesses[index].offset - access.offset;
        rowVaries = rowVaries || rowStart.mentions([&](const Atom& atom) { return atom.name == lane; });
        const std::optional<Polynomial> step = rowStart.coefficientOf(lane);
        if (const std::optional<int64_t> bytes = step ? presentValue(*step) : std::nullopt; bytes && *bytes != 0)
            result.rowSteps.push_back(*bytes / row.bytes);
    }
    if (!rowVaries)
        return refusal(array.declaration, "the lanes of a warp stay in one row of '{}'");
    std::erase(result.conditions, *length);
    return result;
}

Refusable<Padding> findPadding(const Draft& draft, const KernelFacts& facts)
{
    std::vector<NodePtr> declarations;
    forEachNode(draft.body, [&](const NodePtr& node) {
        if (node->is(Kind::Declare) && node->variable->storage == Variable::Storage::Shared
            && rankOf(*node->variable->type) > 1)
            declarations.push_back(node);
    });
    if (declarations.empty())
        return draft.moot("the kernel declares no shared array of two or more dimensions");
    if (const Cooperation* unseen = facts.find(Cooperation::Kind::Unseen))
        return Refusal{unseen->node->range, unseen->what + " may see the layout of shared memory"};
    if (draft.site->sharedBytes() && !uncast(draft.site->sharedBytes())->is(Kind::Literal, "0"))
        return Refusal{draft.site->sharedBytes()->range, "the dynamic shared memory may leave no room for padding"};
    const Refusable<LaunchSymbols> symbols = launchSymbolsOf(draft, facts);
    if (!symbols)
        return symbols.error();

    Padding padding{*symbols};
    std::vector<Refusal> refusals;
    for (const NodePtr& declaration : declarations) {
        if (const Refusable<PaddableArray> array = examine(draft, facts, declaration, padding.symbols))
            padding.arrays.push_back(*array);
        else
            refusals.push_back(array.error());
    }
    if (!padding.arrays.empty())
        return padding;
    // An array that needs no padding says less than one that cannot have it.
    const auto blocking =
        std::ranges::find_if(refusals, [](const Refusal& refusal) { return !refusal.reason.starts_with("the lanes"); });
    return blocking == refusals.end() ? refusals.front() : *blocking;
}

int64_t sharedBytesWith(const Draft& draft, const KernelFacts& facts, const Padding& padding, int64_t pad)
{
    std::set<const Variable*> variables;
    const auto note = [&](const NodePtr& node) {
        if (node->variable && node->variable->storage == Variable::Storage::Shared)
            variables.insert(node->variable.get());
    };
    forEachNode(draft.body, note);
    for (const Function* callee : facts.callees)
        forEachNode(callee->body, note);
    int64_t bytes = 0;
    for (const Variable* variable : variables)
        bytes += variable->type->bytes + widestAlignment;
    for (const PaddableArray& array : padding.arrays) {
        const Variable& variable = *array.declaration->variable;
        bytes += variable.type->bytes / rowOf(variable).bytes * pad * rowOf(variable).element->bytes;
    }
    return bytes;
}

/// Summed over the accesses that walk down a column: how many lanes share a bank.
int64_t conflictsWith(const Padding& padding, int64_t pad)
{
    int64_t conflicts = 0;
    for (const PaddableArray& array : padding.arrays) {
        const Type& row = rowOf(*array.declaration->variable);
        for (const int64_t step : array.rowSteps) {
            const int64_t bytes = step * (row.bytes + pad * row.element->bytes);
            conflicts += std::max<int64_t>(std::gcd(bytes, bankCount * bankBytes) / bankBytes, 1);
        }
    }
    return conflicts;
}

Refusable<Offer> prepare(const Draft& draft)
{
    const KernelFacts& facts = draft.facts();
    const Refusable<Padding> padding = findPadding(draft, facts);
    if (!padding)
        return padding.error();
    const Variable& first = *padding->arrays.front().declaration->variable;
    std::vector<int64_t> pads{1, 2, 4};
    std::erase_if(pads, [&](int64_t pad) { return sharedBytesWith(draft, facts, *padding, pad) > maxSharedBytes; });
    if (pads.empty())
        return Refusal{first.declaration, fmt::format("padding '{}' would exceed 48 KiB of shared memory", first.name)};
    std::ranges::stable_sort(pads, {}, [&](int64_t pad) { return conflictsWith(*padding, pad); });

    Offer offer{.range = first.declaration,
                .description =
                    fmt::format("lengthen the rows of {}, so that a column lies across the banks", first.name),
                .settings = {},
                .isPredictedToGain = conflictsWith(*padding, pads.front()) < conflictsWith(*padding, 0)};
    for (const int64_t pad : pads)
        offer.settings.push_back(std::to_string(pad));
    return offer;
}

Refusable<Draft> apply(Draft draft, const std::string& setting)
{
    const KernelFacts facts = draft.facts();
    const Padding padding = *findPadding(draft, facts);
    Conditions conditions;
    for (const PaddableArray& array : padding.arrays) {
        conditions = *both(conditions, array.conditions);
        auto padded = std::make_shared<Node>(*array.declaration);
        padded->integer = std::stoi(setting);
        padded->source = array.declaration;
        draft.body = replaceTopDown(draft.body,
                                    [&](const NodePtr& node) { return node == array.declaration ? padded : nullptr; });
    }
    requireConditions(draft, conditions, padding.symbols);
    draft.changes.emplace_back("shared rows padded against bank conflicts");
    return draft;
}

} // namespace

const Rewrite padSharedArrays{"pad", "Pad shared arrays", prepare, apply, Rewrite::Role::Enabling};

} // namespace heddle
