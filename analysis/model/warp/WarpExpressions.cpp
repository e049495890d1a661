#include "Warp.h"

#include <algorithm>
#include <bit>

namespace heddle {

namespace {

using Kind = Node::Kind;

constexpr int64_t maxStepsBeforeCall = 200000;

bool isPlace(const Node& node)
{
    return node.is(Kind::Variable) || node.is(Kind::Index) || node.is(Kind::Member) || node.is(Kind::Unary, "*")
        || (node.is(Kind::Call) && node.callee && node.callee->returnType->kind == Type::Kind::Reference);
}

bool isCompound(const Type& type)
{
    return type.kind == Type::Kind::Record || type.kind == Type::Kind::Array;
}

} // namespace

void Warp::countOperation(const Type& type)
{
    m_samples.operations += m_weight;
    if (!type.isFloating())
        return;
    m_samples.floatingOperations += m_weight;
    m_samples.flops += m_weight * std::popcount(m_active);
    if (type.bytes == sizeof(double))
        m_samples.doubleOperations += m_weight;
}

Lanes Warp::valueOf(const NodePtr& node)
{
    ++m_steps;
    if (node->is(Kind::Variable) && node->variable->type->isScalar()
        && node->variable->storage <= Variable::Storage::Local)
        return m_memory.load(m_memory.addressOf(node->variable), *node->variable->type);
    if (isPlace(*node))
        return node->type->kind == Type::Kind::Array ? addressOf(node) : load(addressOf(node), *node, *node->type);

    switch (node->kind) {
    case Kind::Literal:
    case Kind::Constant:
        return node->type->isScalar() ? Lanes::uniform({node->type, node->integer, node->real}) : Lanes::unknown(true);
    case Kind::Macro:
    case Kind::Paren:
        return valueOf(node->child(0));
    case Kind::Builtin:
        return builtin(*node);
    case Kind::This:
        return m_frames.back().object;
    case Kind::Unary:
        if (node->text == "&")
            return addressOf(node->child(0));
        if (node->text != "++" && node->text != "--")
            return applyUnary(node->text, valueOf(node->child(0)), node->child(0)->type, node->type);
        [[fallthrough]];
    case Kind::Postfix:
    case Kind::Assign:
        return update(*node);
    case Kind::Binary:
        return binary(*node);
    case Kind::Conditional:
        return select(*node, &Warp::valueOf);
    case Kind::Cast:
        if (isCompound(*node->child(0)->type))
            return valueOf(node->child(0));
        return converted(valueOf(node->child(0)), node->child(0)->type, node->type);
    case Kind::Call:
        return call(*node);
    case Kind::Aggregate:
        return aggregate(*node);
    default:
        return unseen(*node);
    }
}

Lanes Warp::addressOf(const NodePtr& wrapped)
{
    const NodePtr& node = unwrapped(wrapped);
    ++m_steps;
    if (node->is(Kind::Variable)) {
        const int64_t address = m_memory.addressOf(node->variable);
        const bool isReference = node->variable->type->kind == Type::Kind::Reference;
        return isReference ? m_memory.load(address, *types::uint64()) : Lanes::uniform(address);
    }
    if (node->is(Kind::Unary, "*"))
        return valueOf(node->child(0));
    if (node->is(Kind::Index)) {
        const Lanes base = valueOf(node->child(0));
        return advanced(base, valueOf(node->child(1)), node->type->bytes);
    }
    if (node->is(Kind::Member)) {
        const NodePtr& object = node->child(0);
        const Lanes base = object->type->isPointer() ? valueOf(object) : addressOf(object);
        return node->integer < 0 ? Lanes::unknown() : advanced(base, Lanes::uniform(node->integer), 1);
    }
    if (isPlace(*node))
        return call(*node);
    if (node->is(Kind::Conditional))
        return select(*node, &Warp::addressOf);
    if (node->is(Kind::Cast) && isPlace(*uncast(node)) && (!node->text.empty() || !node->type->isScalar()))
        return addressOf(node->child(0)); // a cast to a reference or to a base class

    const int64_t temporary = m_memory.addressOfTemporary(*node);
    writePrivate(temporary, *node->type, valueOf(node), allLanes);
    return Lanes::uniform(temporary);
}

const Root* Warp::record(Access::Kind kind, const Lanes& address, const Node& node, const Lanes* stored)
{
    const Root* root = m_memory.rootOf(address, m_active);
    if (!root || root->kind != Root::Kind::Private) {
        m_steps += 4; // Finding sectors and banks costs as much as several operators.
        countOperation(*types::int32());
    }
    m_recorder.record({&node, kind, root, &address, stored, m_active, m_doubtful, m_weight, m_freshLoops}, m_calls);
    return root;
}

Lanes Warp::load(const Lanes& address, const Node& node, const Type& type)
{
    const Root* root = record(Access::Kind::Load, address, node);
    const std::optional<int64_t> common = address.common(m_active);
    if (!root || root->kind != Root::Kind::Private)
        return Lanes::unknown(common || address.isUniform);
    if (isCompound(type))
        return address;
    if (common)
        return m_memory.load(*common, type);
    Lanes value;
    for (LaneMask lanes = m_active & address.known; lanes != 0; lanes &= lanes - 1)
        value.assign(lanes & -lanes, m_memory.load(address.at(std::countr_zero(lanes)), type));
    return value;
}

void Warp::writePrivate(int64_t address, const Type& type, const Lanes& value, LaneMask lanes)
{
    if (!isCompound(type))
        m_memory.store(address, type, value, lanes);
    else if (const std::optional<int64_t> source = value.common(m_active))
        m_memory.copy(address, *source, type.bytes, lanes);
    else
        m_memory.forgetRange(address, type.bytes, lanes);
}

void Warp::store(const Lanes& address, const Node& node, const Type& type, const Lanes& value)
{
    const Lanes stored = isCompound(type) ? Lanes::unknown() : value;
    const Root* root = record(Access::Kind::Store, address, node, &stored);
    if (root && root->kind == Root::Kind::Private) {
        if (const std::optional<int64_t> common = address.common(m_active))
            writePrivate(*common, type, value, assignedLanes());
        else
            m_memory.forgetObjectAt(address.at(std::countr_zero(m_active & address.known)), m_active);
    } else if (!root) {
        // An unknown index into one of the thread's own arrays may change any of its elements.
        const Node* base = &node;
        while (base->is(Kind::Index) || base->is(Kind::Member))
            base = uncast(base->child(0)).get();
        if (base->is(Kind::Variable) && isCompound(*base->variable->type)
            && base->variable->storage == Variable::Storage::Local)
            m_memory.forgetObjectAt(m_memory.addressOf(base->variable), m_active);
    }
}

Lanes Warp::builtin(const Node& node)
{
    const auto onAxis = [&](int64_t axis) {
        if (node.text == "threadIdx")
            return m_threadIdx[axis];
        if (node.text == "blockIdx")
            return Lanes::uniform(m_blockIdx[axis]);
        return Lanes::uniform((node.text == "blockDim" ? m_launch.block : m_launch.grid).value[axis]);
    };
    if (node.integer >= 0)
        return onAxis(node.integer);
    const int64_t temporary = m_memory.addressOfTemporary(node);
    for (int64_t axis = 0; axis < 3; ++axis)
        m_memory.store(temporary + types::dim3()->fields[axis].offset, *types::uint32(), onAxis(axis), allLanes);
    return Lanes::uniform(temporary);
}

Lanes Warp::update(const Node& node)
{
    const NodePtr& target = unwrapped(node.child(0));
    const Type* type = target->type;
    const Type* operandType = node.is(Kind::Assign) ? node.child(1)->type : types::int32();
    const Lanes operand = node.is(Kind::Assign) ? valueOf(node.child(1)) : Lanes::uniform(1);
    const std::string_view op = std::string_view(node.text).substr(0, node.text.size() - 1);
    const bool isRegister = target->is(Kind::Variable) && target->variable->type->isScalar()
        && target->variable->storage <= Variable::Storage::Local;

    const Lanes address = addressOf(target);
    Lanes old;
    if (!op.empty()) {
        old = isRegister ? m_memory.load(address.bits[0], *type) : load(address, *target, *type);
        countOperation(*operandType);
    }
    const Lanes value = op.empty() ? operand : applyBinary(op, old, type, operand, operandType, type);
    if (isRegister)
        m_memory.store(address.bits[0], *type, value, assignedLanes());
    else
        store(address, *target, *type, value);
    return node.is(Kind::Postfix) ? old : value;
}

Lanes Warp::binary(const Node& node)
{
    const Type* leftType = node.child(0)->type;
    const Type* rightType = node.child(1)->type;
    const Lanes left = valueOf(node.child(0));
    if (node.text == ",")
        return valueOf(node.child(1));
    if (node.text != "&&" && node.text != "||") {
        countOperation(*leftType);
        if ((node.text == "/" || node.text == "%") && leftType->isIntegral() && !evaluate(node.child(1)))
            m_samples.divisions += m_weight;
        return applyBinary(node.text, left, leftType, valueOf(node.child(1)), rightType, node.type);
    }

    const bool isAnd = node.text == "&&";
    const auto deciding = [&](const Lanes& side, const Type& type) {
        return isAnd ? side.known & ~side.whereTrue(type) : side.whereTrue(type);
    };
    const LaneMask entered = m_active;
    LaneMask decided = deciding(left, *leftType);
    Lanes right = Lanes::unknown(true);
    branch(left.known & ~decided, entered & ~left.known, [&] { right = valueOf(node.child(1)); }, [] { });
    decided |= deciding(right, *rightType);
    Lanes result{decided | (left.known & right.known), left.isUniform && right.isUniform};
    for (int lane = 0; lane < lanesPerWarp; ++lane)
        result.bits[lane] = hasLane(decided, lane) != isAnd;
    return result;
}

Lanes Warp::select(const Node& node, Lanes (Warp::*evaluate)(const NodePtr&))
{
    const Lanes condition = valueOf(node.child(0));
    const LaneMask taken = condition.whereTrue(*node.child(0)->type) & m_active;
    const LaneMask unsure = m_active & ~condition.known;
    Lanes one;
    Lanes other;
    branch(
        taken, unsure, [&] { one = (this->*evaluate)(node.child(1)); },
        [&] { other = (this->*evaluate)(node.child(2)); });
    countOperation(*types::int32());
    if (taken == m_active)
        return one;
    if (condition.isUniform && one.isUniform && other.isUniform && unsure != 0)
        return Lanes::unknown(true);
    other.assign(taken, one);
    other.forget(unsure);
    return other;
}

Lanes Warp::aggregate(const Node& node)
{
    const Type& type = *node.type;
    if (!isCompound(type))
        return node.children.empty() ? Lanes::uniform(0) : valueOf(node.child(0));
    const int64_t temporary = m_memory.addressOfTemporary(node);
    for (size_t index = 0; index < node.children.size(); ++index) {
        const NodePtr& child = node.child(index);
        const Lanes value = valueOf(child);
        Field part = index < type.fields.size() ? type.fields[index] : Field{};
        if (type.kind == Type::Kind::Array)
            part = {.offset = int64_t(index) * type.element->bytes, .type = type.element};
        if (part.type && isCompound(*part.type) == isCompound(*child->type)) {
            writePrivate(temporary + part.offset, *part.type,
                         isCompound(*part.type) ? value : converted(value, child->type, part.type), allLanes);
        }
    }
    return Lanes::uniform(temporary);
}

Lanes Warp::call(const Node& node)
{
    const Function* callee = node.callee;
    if (callee && callee->intrinsic != Intrinsic::None)
        return callIntrinsic(node);
    const size_t first = callee && callee->isMethod && !callee->isConstructor ? 1 : 0;
    if (!callee || !callee->body || m_steps > maxStepsBeforeCall
        || std::ranges::contains(m_frames, callee, &Frame::function)
        || node.children.size() != callee->parameters.size() + first)
        return unseen(node);

    Frame frame{callee};
    if (first == 1)
        frame.object = node.child(0)->type->isPointer() ? valueOf(node.child(0)) : addressOf(node.child(0));
    // An argument may call the same function, so bind none before all are known.
    std::vector<Lanes> arguments;
    arguments.reserve(callee->parameters.size());
    for (size_t index = 0; index < callee->parameters.size(); ++index)
        arguments.push_back(initialValue(*callee->parameters[index], node.child(index + first)));
    for (size_t index = 0; index < arguments.size(); ++index)
        bind(callee->parameters[index], arguments[index]);

    const LaneMask entered = m_active;
    const LaneMask doubtful = m_doubtful;
    m_frames.push_back(frame);
    m_calls.push_back(&node);
    execute(callee->body);
    const Lanes result = m_frames.back().result;
    m_calls.pop_back();
    m_frames.pop_back();
    m_active = entered;
    m_doubtful = doubtful;
    return result;
}

Lanes Warp::callIntrinsic(const Node& node)
{
    const Function& callee = *node.callee;
    if (callee.intrinsic == Intrinsic::Unknown)
        return unseen(node);
    if (callee.name.starts_with("make_") && node.type->fields.size() == node.children.size())
        return aggregate(node);

    const size_t first = callee.isMethod && !callee.isConstructor ? 1 : 0;
    std::vector<Lanes> arguments;
    arguments.reserve(node.children.size());
    for (size_t index = 0; index < node.children.size(); ++index) {
        const NodePtr& argument = node.child(index);
        const Type* declared =
            index - first < callee.parameters.size() ? callee.parameters[index - first]->type : nullptr;
        const bool mayChange = index < first
            ? callee.name.ends_with('=') || callee.name.ends_with("++") || callee.name.ends_with("--")
            : declared && declared->kind == Type::Kind::Reference && !declared->element->isConst;
        arguments.push_back(mayChange ? addressOf(argument) : valueOf(argument));
        if (!mayChange && !argument->type->isPointer())
            continue;
        const Type& type = mayChange ? *argument->type : *argument->type->element;
        if (callee.intrinsic == Intrinsic::ReadOnlyLoad)
            return load(arguments.back(), node, type);
        if (callee.intrinsic == Intrinsic::Atomic) {
            record(Access::Kind::Atomic, arguments.back(), node);
        } else {
            load(arguments.back(), node, type);
            if (!type.isConst)
                store(arguments.back(), node, type, Lanes::unknown());
        }
        arguments.back() = Lanes::unknown();
    }
    if (callee.intrinsic != Intrinsic::Pure)
        return Lanes::unknown();
    countOperation(*node.type);
    return callee.name == "__builtin_expect" ? arguments.front() : applyLibraryCall(node, arguments);
}

// The arguments of a call that cannot be followed are still evaluated. Other code that is not modelled is not run.
Lanes Warp::unseen(const Node& node)
{
    for (const NodePtr& child : node.children) {
        if (node.is(Kind::Call))
            valueOf(child);
        forEachNode(child, [&](const NodePtr& part) {
            const bool isIndexed = part->is(Kind::Variable) && part->type->kind == Type::Kind::Array;
            if (part->is(Kind::Variable) && !part->type->isConst && (!part->isRead || isIndexed))
                m_memory.forgetObjectAt(m_memory.addressOf(part->variable), m_active);
        });
    }
    return Lanes::unknown();
}

} // namespace heddle
