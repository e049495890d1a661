#include "BoundaryTests.h"

#include "CountedLoop.h"
#include "LoopLocals.h"
#include "WrittenNames.h"
#include "analysis/ir/Build.h"
#include "analysis/ir/Printer.h"
#include "analysis/ir/Scalar.h"

#include <algorithm>
#include <utility>

namespace heddle {

namespace {

using Kind = Node::Kind;

// The thread that stands for the interior: position 100 of 1000, beside radii of 3.
constexpr int64_t typicalPosition = 100;
constexpr int64_t typicalBlockSize = 64;
constexpr int64_t typicalSize = 1000;
constexpr int64_t typicalRadius = 3;
constexpr int64_t largestRadius = 64;
constexpr int maxCallDepth = 4;
constexpr size_t maxComparisons = 24;

bool isIndexType(const Type& type)
{
    return type.kind == Type::Kind::Integer && type.bytes >= 4;
}

bool isComparison(const Node& node)
{
    static const std::set<std::string> comparisons{"<", "<=", ">", ">=", "==", "!="};
    return node.is(Kind::Binary) && comparisons.contains(node.text) && isIndexType(*node.child(0)->type);
}

/// `value` where C++ would convert it to `type` unseen. Null if the conversion would have to be spelled.
NodePtr keepingType(const NodePtr& value, const Type& type)
{
    if (value && value->is(Kind::Cast, ""))
        return keepingType(value->child(0), type);
    if (!value || (value->type->bytes == type.bytes && value->type->isSigned == type.isSigned))
        return value;
    const bool isPlain = std::set<std::string>{"int", "unsigned int", "long", "long long"}.contains(type.spelling);
    return isPlain ? build::cast(&type, value) : nullptr;
}

} // namespace

BoundaryTests::BoundaryTests(const Draft& draft)
    : m_draft(draft)
{
    forEachNode(draft.body, [&](const NodePtr& node) {
        if (node->is(Kind::Declare) && node->child(0) && isSteady(*node->variable))
            m_initialisers[node->variable.get()] = node->child(0);
    });
    for (const VariablePtr& parameter : draft.kernel->parameters) {
        if (isSteady(*parameter))
            m_nameable.insert(parameter.get());
    }
}

bool BoundaryTests::isSteady(const Variable& variable) const
{
    return isIndexType(*variable.type) && variable.storage <= Variable::Storage::Local
        && !m_draft.facts().escaped.contains(&variable) && !isAssignedIn(m_draft.body, &variable)
        && !hasChangeableType(variable, *m_draft.program);
}

void BoundaryTests::allowNamesOf(const NodePtr& declarations)
{
    for (const NodePtr& declaration : declarations->children) {
        if (m_initialisers.contains(declaration->variable.get()))
            m_nameable.insert(declaration->variable.get());
    }
}

bool BoundaryTests::collect(const NodePtr& statement)
{
    const size_t known = m_values.size();
    visit(statement);
    return m_values.size() > known;
}

Interior BoundaryTests::interior() const
{
    return {build::chain("&&", m_comparisons), m_values};
}

void BoundaryTests::visit(const NodePtr& node)
{
    if (!node || node->is(Kind::Switch) || trySimplifying(node))
        return;
    if (!node->isLoop()) {
        for (const NodePtr& child : node->children)
            visit(child);
        return;
    }
    const std::vector<Loop>& loops = m_draft.facts().loops;
    const auto loop = std::ranges::find(loops, node->id, [](const Loop& each) { return each.node->id; });
    // A loop that is left early may have a bound so far off that the comparisons would overflow there.
    const auto leaves = [](const NodePtr& part) { return part->is(Kind::Break); };
    const Variable* counter =
        loop != loops.end() && countedLoopOf(*node) && !findNode(node, leaves) ? loop->counter : nullptr;
    if (counter && !hasChangeableType(*counter, *m_draft.program))
        m_loopOf[counter] = node;
    visit(loopBody(*node));
    m_loopOf.erase(counter);
}

bool BoundaryTests::trySimplifying(const NodePtr& node)
{
    const Node& inner = *unwrapped(node);
    const bool chooses = isIndexType(*inner.type)
        && (inner.is(Kind::Call) || inner.is(Kind::Binary, "%")
            || (node->is(Kind::Macro) && inner.is(Kind::Conditional)));
    if (node->id == 0 || !node->hasText || node->is(Kind::Paren) || (!chooses && !isComparison(inner)))
        return false;
    // A rewrite may have repeated the test elsewhere, with other operands.
    if (findNode(m_draft.body, [&](const NodePtr& other) { return other->id == node->id && other != node; }))
        return false;
    const std::vector<NodePtr> known = m_comparisons;
    const int decidedBefore = m_decidedCount;
    const std::optional<bool> outcome = chooses ? std::nullopt : decide(node, {});
    const NodePtr value = outcome ? build::literal(*outcome ? 1 : 0, types::boolean())
        : chooses                 ? keepingType(reduce(node, {}), *inner.type)
                                  : nullptr;
    // The value stands where the test stood, so no name in it may be hidden there.
    const auto mayBeHidden = [&](const NodePtr& use) {
        const auto loop = m_loopOf.find(use->variable.get());
        return use->variable
            && findNode(loop == m_loopOf.end() ? m_draft.body : loop->second, [&](const NodePtr& other) {
                   return other->is(Kind::Declare) && other->variable != use->variable
                       && other->variable->name == use->variable->name;
               });
    };
    const auto isPrintable = [](const NodePtr& each) { return print(each).has_value(); };
    if (value && isPrintable(value) && !findNode(value, mayBeHidden) && m_comparisons.size() <= maxComparisons
        && std::ranges::all_of(m_comparisons, isPrintable) && m_decidedCount > decidedBefore) {
        m_values[node->id] = value;
        return true;
    }
    m_comparisons = known;
    return false;
}

NodePtr BoundaryTests::reduce(const NodePtr& node, const Arguments& arguments)
{
    // The conclusions hold only for these types: an unsigned position wraps where a signed one is negative.
    if (!isIndexType(*node->type) || hasChangeableType(*node, *m_draft.program))
        return nullptr;
    if (node->is(Kind::Builtin))
        return node;
    if (evaluate(node)) {
        // The comparisons stand at the top of the kernel, where a callee's or an inner scope's constants have no name.
        const bool hasName = findNode(node, [](const NodePtr& part) { return part->is(Kind::Constant); }) != nullptr;
        return hasName && (m_callDepth > 0 || mayDeclareNameOf(m_draft.body, node, *m_draft.program)) ? nullptr : node;
    }
    if (node->is(Kind::Variable))
        return reduceVariable(node, arguments);
    if (node->is(Kind::Call))
        return keepingType(reduceCall(node, arguments), *node->type);
    if (node->is(Kind::Binary, "%"))
        return keepingType(reduceRemainder(node, arguments), *node->type);
    if (node->is(Kind::Conditional)) {
        const std::optional<bool> outcome = decide(node->child(0), arguments);
        return outcome ? keepingType(reduce(node->child(*outcome ? 1 : 2), arguments), *node->type) : nullptr;
    }
    if (node->is(Kind::Paren) || (node->is(Kind::Macro) && !node->isChoice))
        return node->is(Kind::Paren) || node->integer != 0 ? reduce(node->child(0), arguments) : nullptr;

    const bool dividesByNumber = node->is(Kind::Binary, "/") && evaluate(node->child(1));
    if (!node->is(Kind::Cast) && !node->is(Kind::Unary, "-") && !node->is(Kind::Binary, "+")
        && !node->is(Kind::Binary, "-") && !node->is(Kind::Binary, "*") && !dividesByNumber)
        return nullptr;
    std::vector<NodePtr> parts = node->children;
    for (NodePtr& part : parts)
        part = reduce(part, arguments);
    return std::ranges::contains(parts, nullptr) ? nullptr : withChildren(node, std::move(parts));
}

NodePtr BoundaryTests::reduceVariable(const NodePtr& node, const Arguments& arguments)
{
    const Variable* variable = node->variable.get();
    if (const auto bound = arguments.find(variable); bound != arguments.end())
        return bound->second;
    // An initialiser or a bound from before the loop saw another value of the counter.
    const auto loop = m_loopOf.find(variable);
    if (m_nameable.contains(variable) || (loop != m_loopOf.end() && holds(loopBody(*loop->second), node)))
        return build::use(node->variable);
    const auto initialiser = m_initialisers.find(variable);
    return initialiser == m_initialisers.end()
            || findNode(initialiser->second, [&](const NodePtr& use) { return use->variable.get() == variable; })
        ? nullptr
        : keepingType(reduce(initialiser->second, {}), *variable->type);
}

NodePtr BoundaryTests::reduceCall(const NodePtr& call, const Arguments& arguments)
{
    const Function* callee = call->callee;
    if (!callee || callee->isMethod || callee->parameters.size() != call->children.size()
        || m_callDepth >= maxCallDepth)
        return nullptr;
    Arguments own;
    std::vector<NodePtr> values;
    for (size_t index = 0; index < call->children.size(); ++index) {
        const VariablePtr& parameter = callee->parameters[index];
        values.push_back(isIndexType(*parameter->type) && !hasChangeableType(*parameter, *m_draft.program)
                             ? keepingType(reduce(call->child(index), arguments), *parameter->type)
                             : nullptr);
        if (!values.back())
            return nullptr;
        own[parameter.get()] = values.back();
    }
    if (callee->intrinsic == Intrinsic::Pure && (call->text == "min" || call->text == "max") && values.size() == 2
        && values[0]->type->isSigned == values[1]->type->isSigned) {
        const std::optional<bool> takesFirst = compare(call->text == "min" ? "<=" : ">=", values[0], values[1]);
        return takesFirst ? values[*takesFirst ? 0 : 1] : nullptr;
    }
    NodePtr result;
    ++m_callDepth;
    const bool isFollowed = callee->intrinsic == Intrinsic::None && callee->body && execute(callee->body, own, result);
    --m_callDepth;
    return isFollowed ? result : nullptr;
}

bool BoundaryTests::execute(const NodePtr& statement, Arguments& arguments, NodePtr& result)
{
    if (!statement || result)
        return true;
    const auto bind = [&](const Variable* variable, const NodePtr& value) {
        const NodePtr reduced = value && isIndexType(*variable->type) && !hasChangeableType(*variable, *m_draft.program)
            ? keepingType(reduce(value, arguments), *variable->type)
            : nullptr;
        return (arguments[variable] = reduced) != nullptr;
    };
    switch (statement->kind) {
    case Kind::Block:
    case Kind::Declarations:
        return std::ranges::all_of(statement->children,
                                   [&](const NodePtr& part) { return execute(part, arguments, result); });
    case Kind::Declare:
        return statement->variable->storage == Variable::Storage::Local
            && bind(statement->variable.get(), statement->child(0));
    case Kind::Expression: {
        const Node& effect = *statement->child(0);
        return effect.is(Kind::Assign, "=") && arguments.contains(assignedVariable(effect))
            && bind(assignedVariable(effect), effect.child(1));
    }
    case Kind::If: {
        const std::optional<bool> outcome = decide(statement->child(0), arguments);
        return outcome && execute(statement->child(*outcome ? 1 : 2), arguments, result);
    }
    case Kind::Return:
        return statement->child(0) && (result = reduce(statement->child(0), arguments)) != nullptr;
    default:
        return false;
    }
}

/// `(i + 1) % n` is `i + 1`, and `(i - 1 + n) % n` is `i - 1 + n - n`.
NodePtr BoundaryTests::reduceRemainder(const NodePtr& node, const Arguments& arguments)
{
    const NodePtr value = reduce(node->child(0), arguments);
    const NodePtr modulus = reduce(node->child(1), arguments);
    // A small modulus picks a lane or a colour, and a bare position is being split into row and column.
    if (!value || !modulus || typicalValue(modulus) <= typicalPosition || !uncast(value)->is(Kind::Binary))
        return nullptr;
    const std::optional<bool> isBelow = compare("<", value, modulus);
    if (!isBelow)
        return nullptr;
    const NodePtr rest = *isBelow ? value : build::binary("-", value, modulus);
    const bool fits = *isBelow ? !node->type->isSigned || compare(">=", rest, build::literal(0)) == true
                               : compare("<", rest, modulus) == true;
    return fits ? rest : nullptr;
}

std::optional<bool> BoundaryTests::decide(const NodePtr& condition, const Arguments& arguments)
{
    if (condition->is(Kind::Paren) || (condition->is(Kind::Macro) && condition->integer != 0 && !condition->isChoice))
        return decide(condition->child(0), arguments);
    if (condition->is(Kind::Binary, "&&") || condition->is(Kind::Binary, "||")) {
        const std::optional<bool> left = decide(condition->child(0), arguments);
        return !left || *left == (condition->text == "||") ? left : decide(condition->child(1), arguments);
    }
    if (!isComparison(*condition))
        return std::nullopt;
    const NodePtr left = reduce(condition->child(0), arguments);
    const NodePtr right = reduce(condition->child(1), arguments);
    return left && right ? compare(condition->text, left, right) : std::nullopt;
}

std::optional<bool> BoundaryTests::compare(const std::string& op, const NodePtr& left, const NodePtr& right)
{
    const std::optional<int64_t> one = typicalValue(left);
    const std::optional<int64_t> other = typicalValue(right);
    if (!one || !other || *one == *other || isPositional(left) == isPositional(right))
        return std::nullopt;
    const bool isLess = *one < *other;
    const bool isEquality = op == "==" || op == "!=";
    const bool outcome = isEquality ? op == "!=" : isLess == op.starts_with('<');
    // An outcome holds in every iteration if it does where the two sides come closest.
    const bool allowsEqual = !isEquality && outcome == op.ends_with('=');
    const NodePtr nearLeft = extreme(left, isLess);
    const NodePtr nearRight = extreme(right, !isLess);
    if (!nearLeft || !nearRight)
        return std::nullopt;
    const NodePtr test = build::binary(std::string(isLess ? "<" : ">") + (allowsEqual ? "=" : ""), nearLeft, nearRight);
    if (!std::ranges::contains(m_comparisons, describe(test), describe))
        m_comparisons.push_back(test);
    ++m_decidedCount;
    return outcome;
}

NodePtr BoundaryTests::extreme(const NodePtr& node, bool greatest)
{
    const auto counts = [&](const NodePtr& part) {
        return findNode(part, [&](const NodePtr& use) { return m_loopOf.contains(use->variable.get()); }) != nullptr;
    };
    if (!counts(node))
        return node;
    // Only signed arithmetic, which cannot wrap, is monotonic.
    if (!node->type->isSigned)
        return nullptr;
    if (node->is(Kind::Variable)) {
        const Node& loop = *m_loopOf.at(node->variable.get());
        const CountedLoop counted = *countedLoopOf(loop);
        const bool isLast = greatest == (counted.step > 0);
        const NodePtr written = isLast ? counted.bound : counted.start;
        const auto isItself = [&](const NodePtr& use) { return use->variable == node->variable; };
        if (!written || findNode(written, isItself) || !written->type->isSigned
            || written->type->bytes != node->type->bytes)
            return nullptr;
        const int depth = std::exchange(m_callDepth, 0);
        NodePtr end = keepingType(reduce(written, {}), *node->type);
        m_callDepth = depth;
        if (end && isLast && !counted.includesBound)
            end = build::binary(counted.step > 0 ? "-" : "+", end, build::literal(1));
        return end ? extreme(end, greatest) : nullptr;
    }
    std::vector<NodePtr> parts = node->children;
    for (size_t index = 0; index < parts.size(); ++index) {
        const bool widens = node->is(Kind::Cast) && node->type->bytes >= parts[index]->type->bytes;
        const bool scales =
            node->is(Kind::Binary, "*") && parts[1 - index]->is(Kind::Literal) && parts[1 - index]->integer >= 0;
        const bool negates = node->is(Kind::Unary, "-") || (node->is(Kind::Binary, "-") && index == 1);
        if (counts(parts[index]) && !widens && !scales && node->text != "+" && node->text != "-")
            return nullptr;
        const NodePtr part = extreme(parts[index], greatest != negates);
        if (!part)
            return nullptr;
        parts[index] = part;
    }
    return withChildren(node, std::move(parts));
}

bool BoundaryTests::isPositional(const NodePtr& node) const
{
    return findNode(node,
                    [&](const NodePtr& part) {
                        const auto initialiser =
                            part->is(Kind::Variable) ? m_initialisers.find(part->variable.get()) : m_initialisers.end();
                        return part->is(Kind::Builtin, "blockIdx")
                            || (initialiser != m_initialisers.end() && m_nameable.contains(initialiser->first)
                                && isPositional(initialiser->second));
                    })
        != nullptr;
}

std::optional<int64_t> BoundaryTests::typicalValue(const NodePtr& node) const
{
    const auto valueOf = [&](const NodePtr& leaf) -> std::optional<int64_t> {
        if (leaf->is(Kind::Builtin))
            return leaf->text == "blockIdx" ? 1
                : leaf->text == "threadIdx" ? typicalPosition - typicalBlockSize
                                            : typicalBlockSize;
        if (!leaf->is(Kind::Variable))
            return std::nullopt;
        const Variable* variable = leaf->variable.get();
        if (m_loopOf.contains(variable))
            return 0;
        if (m_initialisers.contains(variable))
            return isPositional(leaf) ? typicalPosition : typicalValue(m_initialisers.at(variable));
        const auto seen = m_draft.evidence.integers.find(variable->name);
        if (seen != m_draft.evidence.integers.end() && seen->second > largestRadius)
            return typicalSize;
        const bool boundsLoop = std::ranges::any_of(m_loopOf, [&](const auto& loop) {
            return findNode(loop.second->child(1), [&](const NodePtr& use) { return use->variable.get() == variable; })
                != nullptr;
        });
        return boundsLoop ? typicalRadius : typicalSize;
    };
    const std::optional<Scalar> value = evaluate(node, [&](const NodePtr& leaf) {
        const std::optional<int64_t> number = valueOf(leaf);
        return number ? std::optional(integerScalar(*number, leaf->type)) : std::nullopt;
    });
    return value ? std::optional(value->integer) : std::nullopt;
}

} // namespace heddle
