// Before:  c *= beta; c += alpha * a;      the compiler may fuse either product with the sum
// After:   c *= beta; c = __fmaf_rn(alpha, a, c);

#include "Pin.h"

#include "Probe.h"
#include "analysis/ir/Build.h"
#include "analysis/ir/Printer.h"
#include "analysis/rewrites/TunedKernel.h"

#include <algorithm>
#include <fmt/format.h>

namespace heddle {

namespace {

using Kind = Node::Kind;
using Choice = Contraction::Kind;

constexpr std::string_view pinnedNote = "the original's rounding spelled out";

/// The operands of a sum that are themselves products, by position.
std::map<size_t, NodePtr> directProductsOf(const Node& sum)
{
    std::map<size_t, NodePtr> products;
    for (size_t index = sum.is(Kind::Assign) ? 1 : 0; index < 2; ++index) {
        if (const NodePtr& operand = unwrapped(sum.child(index)); operand->is(Kind::Binary, "*"))
            products[index] = operand;
    }
    return products;
}

/// One spelling for outcomes that compute alike. With a product among the sum's own operands, `products`
/// becomes the one that is fused.
Contraction normalised(Contraction contraction, const NodePtr& sum)
{
    const std::map<size_t, NodePtr> direct = sum ? directProductsOf(*sum) : std::map<size_t, NodePtr>();
    const auto isDirect = [&](const Contraction::Product& product) {
        return std::ranges::any_of(direct, [&](const auto& entry) { return entry.second->id == product.id; });
    };
    std::vector<Contraction::Product>& products = contraction.products;
    if (contraction.kind == Choice::Open) {
        // ptxas fuses a product that has no rival and no other use.
        if (products.size() == 1 && products.front().isAlone && isDirect(products.front()))
            contraction.kind = Choice::Fused;
    } else if (contraction.kind == Choice::Fused && !direct.empty()) {
        const int addend = products.empty() ? -1 : products.front().id;
        std::vector<Contraction::Product> fused;
        for (const auto& [position, product] : direct) {
            if (product->id != addend)
                fused.push_back({product->id});
        }
        // Where that leaves none or both, the addend still tells two builds apart.
        products = fused.size() == 1 ? fused : std::vector<Contraction::Product>{{-1}, {addend}};
    }
    return contraction;
}

std::multiset<Contraction> outcomesOf(const Contractions& contractions, int id, const NodePtr& sum)
{
    std::multiset<Contraction> outcomes;
    if (const auto found = contractions.find(id); found != contractions.end()) {
        for (const Contraction& contraction : found->second)
            outcomes.insert(normalised(contraction, sum));
    }
    // Unrolling changes the count of copies, which matters only if they differ among themselves.
    if (!outcomes.empty() && *outcomes.begin() == *outcomes.rbegin())
        outcomes = {*outcomes.begin()};
    return outcomes;
}

/// Library code has no ids, so only its kinds of outcome can be compared.
bool libraryCodeAgrees(const Contractions& original, const Contractions& variant, bool isPinned)
{
    const auto kindsIn = [&](const Contractions& contractions) {
        const std::multiset<Contraction> all = outcomesOf(contractions, 0, nullptr);
        std::set<Contraction> kinds(all.begin(), all.end());
        // Pins are library calls too, and these two kinds are theirs.
        std::erase_if(kinds, [&](const Contraction& kind) {
            return kind.kind == Choice::Separate || (isPinned && kind.kind == Choice::Fused);
        });
        return kinds;
    };
    return kindsIn(original) == kindsIn(variant);
}

NodePtr intrinsic(std::string_view operation, const Type* type, std::vector<NodePtr> operands)
{
    static const Function pure{.returnType = types::none(), .intrinsic = Intrinsic::Pure};
    const bool isSingle = type->bytes == 4;
    const std::string name = operation == "fma" ? (isSingle ? "__fmaf_rn" : "__fma_rn")
                                                : fmt::format("__{}{}_rn", isSingle ? 'f' : 'd', operation);
    for (NodePtr& operand : operands) {
        if (operand->is(Kind::Paren))
            operand = operand->child(0);
    }
    return build::call(name, type, std::move(operands), &pure);
}

/// The sum with `choice` spelled out, or null.
NodePtr pinned(const NodePtr& sum, const Contraction& choice)
{
    const Type* type = sum->child(1)->type;
    const bool subtracts = sum->text[0] == '-';
    const auto negated = [&](const NodePtr& value) { return build::unary("-", value, type); };
    const auto hasEffects = [](const NodePtr& node) {
        return assignedVariable(*node) || node->is(Kind::Call) || node->is(Kind::Postfix);
    };
    if (sum->is(Kind::Assign) && (findNode(sum->child(0), hasEffects) || sum->type->bytes > type->bytes))
        return nullptr;

    NodePtr value =
        choice.kind == Choice::Separate ? intrinsic(subtracts ? "sub" : "add", type, sum->children) : nullptr;
    for (const auto& [position, product] : directProductsOf(*sum)) {
        if (choice.kind != Choice::Fused || choice.products != std::vector<Contraction::Product>{{product->id}})
            continue;
        const NodePtr& addend = sum->child(1 - position);
        value = intrinsic("fma", type,
                          {subtracts && position == 1 ? negated(product->child(0)) : product->child(0),
                           product->child(1), subtracts && position == 0 ? negated(addend) : addend});
    }
    return value && sum->is(Kind::Assign) ? build::assign(sum->child(0), value) : value;
}

/// A pin names its precision, so a type that another build may change is tested.
void requireSameTypes(Draft& draft)
{
    const auto require = [&](const VariablePtr& variable, const std::string& typeName, const Type& type) {
        if (type.isFloating() && !std::ranges::contains(wordsIn(variable->declaration.text()), type.spelling)) {
            const std::string test =
                fmt::format("std::is_same<std::decay<{}>::type, {}>::value", typeName, type.spelling);
            draft.require(build::constant(test, 1, types::boolean()));
        }
    };
    for (const VariablePtr& parameter : draft.kernel->parameters) {
        const Type& pointee = parameter->type->isPointer() ? *parameter->type->element : *parameter->type;
        const std::string value = parameter->name + (parameter->type->isPointer() ? "[0]" : "");
        for (const Field& scalar : scalarsOf(pointee)) {
            require(parameter, "decltype(" + value + scalar.name + ")", *scalar.type);
            if (scalar.type->isPointer())
                require(parameter, "decltype(" + value + scalar.name + "[0])", *scalar.type->element);
        }
    }
    forEachNode(draft.kernel->body, [&](const NodePtr& node) {
        if (!node->is(Kind::Declarations) || node->children.empty() || !node->child(0)->variable)
            return;
        const VariablePtr& variable = node->child(0)->variable;
        for (const std::string_view word : wordsIn(variable->declaration.text())) {
            if (word == variable->name)
                break;
            if (isNamedByUser(*draft.program, word))
                require(variable, std::string(word), *variable->type);
        }
    });
}

bool hasPins(const Draft& draft)
{
    return std::ranges::contains(draft.changes, pinnedNote);
}

} // namespace

Refusable<Pins> findPins(const Draft& draft, const Contractions& original, const Contractions& variant)
{
    const std::map<int, NodePtr> sums = floatingSumsOf(draft);
    Pins wanted;
    for (const auto& [id, sum] : sums) {
        const bool isInKernel =
            findNode(draft.kernel->body, [&](const NodePtr& node) { return node == sum; }) != nullptr;
        const bool isPinned =
            isInKernel && !findNode(draft.body, [&](const NodePtr& node) { return node->id == sum->id; });
        const std::multiset<Contraction> before = outcomesOf(original, id, sum);
        if (isPinned || before == outcomesOf(variant, id, sum))
            continue;
        // A sum that the original's PTX does not show may be gone, or fused under another label.
        if (!isInKernel || before.size() != 1 || !pinned(sum, *before.begin()))
            return Refusal{sum->range,
                           fmt::format("'{}' would round differently, and the original's way cannot be spelled out",
                                       describe(sum))};
        wanted[id] = *before.begin();
    }
    if (wanted.empty() && !libraryCodeAgrees(original, variant, hasPins(draft)))
        return Refusal{draft.kernel->nameRange, "a library function would round differently"};
    return wanted;
}

Refusable<Draft> withPins(Draft draft, const Pins& wanted)
{
    if (wanted.empty())
        return draft;
    draft.body = replaceBottomUp(draft.body, [&](const NodePtr& node) {
        return wanted.contains(node->id) ? pinned(node, wanted.at(node->id)) : node;
    });
    const SourceRange place = draft.kernel->nameRange;
    requireSameTypes(draft);
    if (!hasPins(draft))
        draft.changes.emplace_back(pinnedNote);
    Refusable<Draft> result = realised(std::move(draft));
    return result ? result : Refusal{place, "a sum inside a macro would round differently"};
}

} // namespace heddle
