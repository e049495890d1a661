#include "SymbolicThread.h"

#include "Scalar.h"

#include <algorithm>
#include <fmt/format.h>
#include <utility>

namespace heddle {

namespace {

using Kind = Node::Kind;

// Bounds on the work that one odd kernel can cause.
constexpr int maxCalls = 20000;
constexpr size_t maxTerms = 64;
constexpr size_t maxAtomNameLength = 400;

bool isPlace(const Node& node)
{
    return node.is(Kind::Variable) || node.is(Kind::Index) || node.is(Kind::Member) || node.is(Kind::Unary, "*")
        || (node.is(Kind::Call) && node.callee && node.callee->returnType->kind == Type::Kind::Reference);
}

int64_t strideOf(const Type& pointer)
{
    return std::max<int64_t>(pointer.element ? pointer.element->bytes : 1, 1);
}

Polynomial atom(Atom made)
{
    return Polynomial(std::make_shared<const Atom>(std::move(made)));
}

Polynomial namedConstant(std::string_view name, int64_t value)
{
    return atom({Atom::Kind::Constant, fmt::format("{}={}", name, value), value});
}

} // namespace

SymbolicThread::Value SymbolicThread::unknown()
{
    return {.number = atom({Atom::Kind::Unknown, fmt::format("unknown#{}", ++m_atomCount)})};
}

Polynomial SymbolicThread::operation(const std::string& name, std::vector<Polynomial> operands)
{
    std::vector<std::string> spelled;
    spelled.reserve(operands.size());
    for (const Polynomial& operand : operands)
        spelled.push_back(operand.toString());
    std::string atomName = fmt::format("{}({})", name, fmt::join(spelled, ", "));
    if (atomName.size() > maxAtomNameLength)
        return unknown().number;
    return atom({Atom::Kind::Operation, std::move(atomName), 0, name, std::move(operands)});
}

bool SymbolicThread::isTracked(const Variable& variable) const
{
    return variable.type->isScalar() && m_values.contains(&variable) && !m_facts.escaped.contains(&variable);
}

void SymbolicThread::cooperate(Cooperation::Kind kind, const NodePtr& node, std::string what)
{
    m_facts.cooperation.push_back({kind, node, std::move(what), m_facts.accesses.size(), m_loops, m_guards});
}

void SymbolicThread::noteDivision(const NodePtr& node, const Value& left, const Value& right)
{
    const auto isInteger = [](const NodePtr& operand) { return operand->type->kind == Type::Kind::Integer; };
    if ((node->text.starts_with('/') || node->text.starts_with('%')) && m_frames.size() == 1
        && std::ranges::all_of(node->children, isInteger))
        m_facts.divisions.push_back({node, left.number, right.number});
}

void SymbolicThread::record(Access::Kind kind, const Value& place, const NodePtr& node, const Type* type)
{
    const Root& root = place.root;
    if (root.kind == Root::Kind::Private) {
        if (kind != Access::Kind::Load && root.variable)
            m_facts.escaped.insert(root.variable.get());
        if (!root.variable || root.variable->type->kind != Type::Kind::Array)
            return;
    } else if (type->isVolatile) {
        cooperate(Cooperation::Kind::Volatile, node, "a volatile access");
    }
    if (root.kind == Root::Kind::Shared)
        cooperate(Cooperation::Kind::SharedMemory, node, fmt::format("the shared variable '{}'", root.name));
    m_facts.accesses.push_back(
        {kind, node, m_frames.back().function, root, place.number, type, m_statements, m_loops, m_guards, m_calls});
}

void SymbolicThread::unseen(const NodePtr& node, std::string what)
{
    forEachNode(node, [&](const NodePtr& part) {
        if (const Variable* assigned = assignedVariable(*part))
            m_facts.escaped.insert(assigned);
    });
    for (const NodePtr& child : node->children) {
        const NodePtr& part = unwrapped(child);
        if (part && part->is(Kind::Variable) && !part->isRead)
            m_facts.escaped.insert(part->variable.get());
        execute(child);
    }
    cooperate(Cooperation::Kind::Unseen, node, std::move(what));
    record(Access::Kind::Store, unknown(), node, types::none());
}

SymbolicThread::Value SymbolicThread::valueOf(const NodePtr& node)
{
    if (isPlace(*node))
        return read(node);
    switch (node->kind) {
    case Kind::Literal:
        if (node->type->isFloating())
            return unknown();
        return {.number = node->integer, .isNull = node->type->isPointer() && node->integer == 0};
    case Kind::Constant:
        if (!node->type->isIntegral())
            return unknown();
        return {.number = namedConstant(node->identity.empty() ? node->text : node->identity, node->integer)};
    case Kind::Macro:
        if (node->isChoice)
            return choice(node);
        if (const std::optional<Scalar> value = evaluate(node); value && node->hasText && node->type->isIntegral())
            return {.number = namedConstant(node->range.text(), value->integer)};
        [[fallthrough]];
    case Kind::Paren:
        return valueOf(node->child(0));
    case Kind::Builtin:
        return node->integer < 0 ? unknown() : Value{.number = builtinPolynomial(node->text, int(node->integer))};
    case Kind::This:
        return m_frames.back().object;
    case Kind::Unary:
        if (node->text == "&") {
            const Value place = placeOf(node->child(0));
            if (place.root.kind == Root::Kind::Private && place.root.variable)
                m_facts.escaped.insert(place.root.variable.get());
            return place;
        }
        if (node->text == "+" || node->text == "-")
            return combine(node->text, {}, *node->type, valueOf(node->child(0)), *node->type);
        if (node->text != "++" && node->text != "--")
            return {.number = operation(node->text, {valueOf(node->child(0)).number})};
        [[fallthrough]];
    case Kind::Postfix:
    case Kind::Assign:
        return update(node);
    case Kind::Binary:
        return binary(node);
    case Kind::Conditional: {
        const Polynomial condition = valueOf(node->child(0)).number;
        Value one;
        Value other;
        branch(
            {Guard::Kind::Branch, node->child(0), condition}, [&] { one = valueOf(node->child(1)); },
            [&] { other = valueOf(node->child(2)); });
        if (node->type->isIntegral())
            return {.number = operation("select", {condition, one.number, other.number})};
        return merged(one, other);
    }
    case Kind::Cast:
        return cast(node);
    case Kind::Call:
        return call(node);
    case Kind::Aggregate:
        for (const NodePtr& child : node->children)
            valueOf(child);
        return unknown();
    default:
        unseen(node, node->is(Kind::Launch) ? "a launch from device code" : node->text);
        return unknown();
    }
}

// The present expansion stands behind a unary plus, which predictions evaluate and proofs do not look into.
SymbolicThread::Value SymbolicThread::choice(const NodePtr& node)
{
    if (!node->type->isIntegral() || node->type->bytes < types::int32()->bytes)
        return unknown();
    const Polynomial present = valueOf(node->child(0)).number;
    return {.number = atom({Atom::Kind::Operation, withoutSpaces(node->range.text()), 0, "+", {present}})};
}

SymbolicThread::Value SymbolicThread::placeOf(const NodePtr& wrapped)
{
    const NodePtr& node = unwrapped(wrapped);
    if (node->is(Kind::Variable))
        return placeOfVariable(node);
    if (node->is(Kind::Unary, "*"))
        return valueOf(node->child(0));
    if (node->is(Kind::Index)) {
        const Value base = valueOf(node->child(0));
        return combine("+", base, *node->child(0)->type, valueOf(node->child(1)), *node->child(1)->type);
    }
    if (node->is(Kind::Member)) {
        const NodePtr& object = node->child(0);
        Value place = object->type->isPointer() ? valueOf(object) : placeOf(object);
        if (node->integer < 0) // a reference member, which may lead anywhere
            return unknown();
        place.number = place.number + node->integer;
        return place;
    }
    if (isPlace(*node))
        return call(node);
    if (node->is(Kind::Conditional)) {
        const Polynomial condition = valueOf(node->child(0)).number;
        Value one;
        Value other;
        branch(
            {Guard::Kind::Branch, node->child(0), condition}, [&] { one = placeOf(node->child(1)); },
            [&] { other = placeOf(node->child(2)); });
        return merged(one, other);
    }
    if (node->is(Kind::Cast) && isPlace(*uncast(node)) && (!node->text.empty() || !node->type->isScalar()))
        return placeOf(node->child(0)); // a cast to a reference or to a base class

    // Anything else is a temporary, or an lvalue that is not followed.
    const Value value = valueOf(wrapped);
    if (node->is(Kind::Assign) || node->is(Kind::Unary, "++") || node->is(Kind::Unary, "--")
        || node->is(Kind::Binary, ",") || node->is(Kind::Opaque)) {
        forEachNode(node, [&](const NodePtr& part) {
            if (part->is(Kind::Variable))
                m_facts.escaped.insert(part->variable.get());
        });
        return unknown();
    }
    return {.root = {.kind = Root::Kind::Private},
            .number = node->type->isIntegral() ? value.number : unknown().number};
}

SymbolicThread::Value SymbolicThread::placeOfVariable(const NodePtr& node)
{
    const VariablePtr& variable = node->variable;
    Value place{.root = {.kind = Root::Kind::Private, .variable = variable, .name = variable->name}};
    switch (variable->storage) {
    case Variable::Storage::Shared:
        place.root.kind = Root::Kind::Shared;
        return place;
    case Variable::Storage::Constant:
    case Variable::Storage::Global:
    case Variable::Storage::Host: // only its constant value, or a managed variable, can be reached from a kernel
        place.root.kind = variable->storage == Variable::Storage::Constant ? Root::Kind::Constant : Root::Kind::Global;
        if (!std::ranges::contains(m_facts.deviceVariables, variable))
            m_facts.deviceVariables.push_back(variable);
        return place;
    default:
        break;
    }
    const auto bound = m_values.find(variable.get());
    if (variable->type->isScalar())
        m_facts.escaped.insert(variable.get());
    else if (bound != m_values.end())
        return bound->second;
    return place;
}

SymbolicThread::Value SymbolicThread::read(const NodePtr& node)
{
    if (node->is(Kind::Variable) && isTracked(*node->variable))
        return m_values[node->variable.get()];
    const Value place = placeOf(node);
    return node->type->kind == Type::Kind::Array ? place : load(place, node, node->type);
}

SymbolicThread::Value SymbolicThread::load(const Value& place, const NodePtr& node, const Type* type)
{
    record(Access::Kind::Load, place, node, type);
    if (place.root.kind != Root::Kind::Private) {
        const std::string name = fmt::format("{}#{}", place.root.name, ++m_atomCount);
        return {.number = atom({.kind = Atom::Kind::Data, .name = name, .operands = {place.number}})};
    }
    if (!place.root.variable) // a temporary, which carries its value in place of an offset
        return type->isIntegral() && node->is(Kind::Variable) ? Value{.number = place.number} : unknown();
    const bool isIntactArgument = std::ranges::contains(m_kernel.parameters, place.root.variable)
        && !m_facts.escaped.contains(place.root.variable.get());
    if (!isIntactArgument)
        return unknown();
    return type->isScalar() ? loadArgument(place, type) : place;
}

SymbolicThread::Value SymbolicThread::loadArgument(const Value& place, const Type* type)
{
    const VariablePtr& parameter = place.root.variable;
    for (const Field& scalar : scalarsOf(*parameter->type)) {
        if (place.number != scalar.offset || scalar.type->kind != type->kind || scalar.type->bytes != type->bytes)
            continue;
        if (!scalar.isNameable) // No guard could test it.
            return unknown();
        const std::string name = parameter->name + scalar.name;
        if (type->isPointer())
            return {.root = {Root::Kind::Argument, parameter, scalar.offset, name, scalar.type->element}};
        return {.number = atom({Atom::Kind::Parameter, name})};
    }
    return unknown();
}

SymbolicThread::Value SymbolicThread::update(const NodePtr& node)
{
    const NodePtr& target = unwrapped(node->child(0));
    const bool isAssignment = node->is(Kind::Assign);
    const Type& operandType = isAssignment ? *node->child(1)->type : *types::int32();
    const Value operand = isAssignment ? valueOf(node->child(1)) : Value{.number = 1};
    const std::string op = node->text.substr(0, node->text.size() - 1);

    if (!target->is(Kind::Variable) || !isTracked(*target->variable)) {
        const Value place = placeOf(target);
        if (!op.empty())
            load(place, target, target->type);
        record(Access::Kind::Store, place, target, target->type);
        return unknown();
    }
    const Value old = m_values[target->variable.get()];
    noteDivision(node, old, operand);
    const Value now = op.empty() ? operand : combine(op, old, *target->type, operand, operandType);
    if (target->type->isPointer() && !old.isNull && (now.isNull || old.root != now.root))
        m_facts.escaped.insert(target->variable.get());
    m_values[target->variable.get()] = now;
    return node->is(Kind::Postfix) ? old : now;
}

SymbolicThread::Value SymbolicThread::cast(const NodePtr& node)
{
    const Type& from = *node->child(0)->type;
    const Type& to = *node->type;
    Value value = valueOf(node->child(0));
    if (to.isPointer() && from.isIntegral())
        return value.number == 0 ? Value{.isNull = true} : unknown();
    if (to.isPointer())
        return value;
    if (from.kind == Type::Kind::Integer && to.kind == Type::Kind::Integer
        && to.bytes >= std::min<int64_t>(from.bytes, 4))
        return {.number = value.number};
    return from.isArithmetic() && to.isArithmetic() ? Value{.number = operation(to.spelling, {value.number})}
                                                    : unknown();
}

SymbolicThread::Value SymbolicThread::binary(const NodePtr& node)
{
    const Value left = valueOf(node->child(0));
    Value right;
    const auto evaluateRight = [&] { right = valueOf(node->child(1)); };
    if (node->text == "&&" || node->text == "||")
        branch({Guard::Kind::Branch, node->child(0), left.number, node->text == "&&"}, evaluateRight, [] { });
    else
        evaluateRight();
    noteDivision(node, left, right);
    return node->text == "," ? right : combine(node->text, left, *node->child(0)->type, right, *node->child(1)->type);
}

SymbolicThread::Value SymbolicThread::combine(const std::string& op, const Value& left, const Type& leftType,
                                              const Value& right, const Type& rightType)
{
    const bool isSum = op == "+" || op == "-";
    const int64_t sign = op == "-" ? -1 : 1;
    if (isSum && leftType.isPointer() && rightType.isIntegral())
        return {left.root, left.number + right.number * (sign * strideOf(leftType))};
    if (op == "+" && rightType.isPointer() && leftType.isIntegral())
        return {right.root, right.number + left.number * strideOf(rightType)};
    if (!leftType.isArithmetic() || !rightType.isArithmetic()
        || left.number.terms().size() * right.number.terms().size() > maxTerms)
        return unknown();
    if (leftType.isFloating() || rightType.isFloating())
        return {.number = operation("real" + op, {left.number, right.number})};
    if (isSum)
        return {.number = left.number + right.number * sign};
    if (op == "*")
        return {.number = left.number * right.number};
    if (const std::optional<int64_t> bits = right.number.constant(); op == "<<" && bits && *bits >= 0 && *bits < 32)
        return {.number = left.number * (int64_t{1} << *bits)};
    return {.number = operation(op, {left.number, right.number})};
}

SymbolicThread::Value SymbolicThread::call(const NodePtr& node)
{
    const Function* callee = node->callee;
    if (callee && callee->intrinsic != Intrinsic::None)
        return callIntrinsic(node);
    const bool takesObject = callee && callee->isMethod && !callee->isConstructor;
    if (!callee || !callee->body || std::ranges::contains(m_frames, callee, &Frame::function)
        || ++m_callCount > maxCalls || node->children.size() != callee->parameters.size() + (takesObject ? 1 : 0)) {
        unseen(node, fmt::format("the call to '{}', which cannot be followed", node->text));
        return unknown();
    }
    if (!std::ranges::contains(m_facts.callees, callee))
        m_facts.callees.push_back(callee);

    Frame frame{.function = callee, .object = {.root = {.kind = Root::Kind::Private}}};
    if (takesObject)
        frame.object = node->child(0)->type->isPointer() ? valueOf(node->child(0)) : placeOf(node->child(0));
    // An argument may call the same function, so bind none before all are known.
    Environment arguments;
    for (size_t index = 0; index < callee->parameters.size(); ++index) {
        const VariablePtr& parameter = callee->parameters[index];
        arguments[parameter.get()] = initialValue(parameter, node->child(index + (takesObject ? 1 : 0)));
    }
    for (const auto& [parameter, value] : arguments)
        m_values[parameter] = value;

    m_frames.push_back(std::move(frame));
    m_calls.push_back(node.get());
    execute(callee->body);
    m_calls.pop_back();
    const std::vector<Value> results = std::move(m_frames.back().results);
    m_frames.pop_back();
    for (const VariablePtr& parameter : callee->parameters)
        m_values.erase(parameter.get());

    Value result = results.empty() ? unknown() : results.front();
    for (const Value& other : results)
        result = merged(result, other);
    return result;
}

SymbolicThread::Value SymbolicThread::callIntrinsic(const NodePtr& node)
{
    const Function& callee = *node->callee;
    const std::string what = fmt::format("'{}'", callee.name);
    if (callee.intrinsic == Intrinsic::Unknown) {
        unseen(node, "the call to " + what);
        return unknown();
    }
    const bool isResultUsed = m_discarded != node.get();
    const size_t firstArgument = callee.isMethod && !callee.isConstructor ? 1 : 0;
    std::vector<Polynomial> numbers;
    Value loaded;
    for (size_t index = 0; index < node->children.size(); ++index) {
        const NodePtr& argument = node->child(index);
        const size_t position = index - firstArgument;
        const Type* declared = position < callee.parameters.size() ? callee.parameters[position]->type : nullptr;
        const bool mayChange = index < firstArgument
            ? callee.name.ends_with('=') || callee.name.ends_with("++") || callee.name.ends_with("--")
            : declared && declared->kind == Type::Kind::Reference && !declared->element->isConst;
        if (!mayChange && !argument->type->isPointer()) {
            numbers.push_back(valueOf(argument).number);
            continue;
        }
        const Value place = mayChange ? placeOf(argument) : valueOf(argument);
        const Type* type = mayChange ? argument->type : argument->type->element;
        if (callee.intrinsic == Intrinsic::Atomic) {
            record(Access::Kind::Atomic, place, node, type);
            continue;
        }
        loaded = load(place, node, type);
        if (callee.intrinsic != Intrinsic::ReadOnlyLoad && !type->isConst)
            record(Access::Kind::Store, place, node, type);
    }

    switch (callee.intrinsic) {
    case Intrinsic::Pure:
        if (callee.returnType->kind == Type::Kind::Reference)
            return {.root = {.kind = Root::Kind::Private}, .number = unknown().number};
        return numbers.size() == node->children.size() ? Value{.number = operation(callee.name, numbers)} : unknown();
    case Intrinsic::ReadOnlyLoad:
        return loaded;
    case Intrinsic::Atomic:
        // Which exchange comes last depends on the order of threads, as a used result does.
        if (isResultUsed || callee.name.starts_with("atomicExch") || callee.name.starts_with("atomicCAS"))
            cooperate(Cooperation::Kind::AtomicResult, node, "the order-dependent result of " + what);
        break;
    case Intrinsic::Barrier:
        cooperate(Cooperation::Kind::Barrier, node, "the barrier " + what);
        break;
    case Intrinsic::WarpOperation:
        cooperate(Cooperation::Kind::WarpOperation, node, "the warp operation " + what);
        break;
    default:
        cooperate(Cooperation::Kind::Fence, node, "the fence " + what);
    }
    return unknown();
}

} // namespace heddle
