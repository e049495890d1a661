#include "SymbolicThread.h"

#include <algorithm>
#include <fmt/format.h>
#include <utility>

namespace heddle {

namespace {

using Kind = Node::Kind;

std::set<const Variable*> assignedIn(const std::vector<NodePtr>& parts)
{
    std::set<const Variable*> variables;
    for (const NodePtr& part : parts) {
        forEachNode(part, [&](const NodePtr& node) {
            if (const Variable* variable = assignedVariable(*node))
                variables.insert(variable);
        });
    }
    return variables;
}

/// Whether an expression only does arithmetic, on variables other than `assigned`.
bool isInvariant(const NodePtr& expression, const std::set<const Variable*>& assigned)
{
    return !findNode(expression, [&](const NodePtr& node) {
        return node->is(Kind::Call) || node->is(Kind::Index) || node->is(Kind::Unary, "*") || node->is(Kind::Opaque)
            || assignedVariable(*node) || (node->is(Kind::Member) && node->child(0)->type->isPointer())
            || (node->is(Kind::Variable) && assigned.contains(node->variable.get()));
    });
}

bool endsWithReturn(const NodePtr& statement)
{
    if (statement && statement->is(Kind::Block) && !statement->children.empty())
        return endsWithReturn(statement->children.back());
    return statement && statement->is(Kind::Return);
}

} // namespace

KernelFacts deriveFacts(const Function& kernel, const NodePtr& body)
{
    std::set<const Variable*> escaped;
    for (;;) {
        KernelFacts facts = SymbolicThread(kernel, escaped).run(body);
        if (facts.escaped == escaped)
            return facts;
        escaped = std::move(facts.escaped);
    }
}

SymbolicThread::SymbolicThread(const Function& kernel, std::set<const Variable*> escaped)
    : m_kernel(kernel)
{
    m_facts.escaped = std::move(escaped);
}

KernelFacts SymbolicThread::run(const NodePtr& body)
{
    m_frames.push_back({.function = &m_kernel});
    for (const VariablePtr& parameter : m_kernel.parameters) {
        const Value place{.root = {.kind = Root::Kind::Private, .variable = parameter, .name = parameter->name}};
        m_values[parameter.get()] = parameter->type->isScalar() ? loadArgument(place, parameter->type) : place;
    }
    execute(body);
    return std::move(m_facts);
}

void SymbolicThread::execute(const NodePtr& node)
{
    if (!node)
        return;
    m_statements.push_back(node.get());
    switch (node->kind) {
    case Kind::Block:
    case Kind::Sequence:
    case Kind::Declarations:
    case Kind::Expression:
    case Kind::Pragma:
    case Kind::Macro: {
        const size_t outerGuards = m_guards.size();
        for (const NodePtr& child : node->children)
            execute(child);
        m_guards.resize(outerGuards);
        break;
    }
    case Kind::Declare:
        declare(node->variable, node->child(0));
        break;
    case Kind::If:
        executeIf(node);
        break;
    case Kind::For:
    case Kind::While:
    case Kind::DoWhile:
        executeLoop(node);
        break;
    case Kind::Switch:
        executeSwitch(node);
        break;
    case Kind::Case:
        forget(m_switchAssigned);
        execute(node->child(1));
        break;
    case Kind::Return:
        if (const NodePtr& result = node->child(0)) {
            const bool byReference = m_frames.back().function->returnType->kind == Type::Kind::Reference;
            const Value value = byReference ? placeOf(result) : valueOf(result);
            m_frames.back().results.push_back(value);
        }
        break;
    case Kind::Break:
    case Kind::Continue:
    case Kind::Empty:
        break;
    case Kind::Verbatim:
        if (!node->text.starts_with('/'))
            unseen(node, "code that is already printed");
        break;
    default:
        m_discarded = uncast(node).get();
        valueOf(node);
    }
    m_statements.pop_back();
}

void SymbolicThread::declare(const VariablePtr& variable, const NodePtr& initialiser)
{
    if (variable->storage == Variable::Storage::Local)
        m_values[variable.get()] = initialValue(variable, initialiser);
}

SymbolicThread::Value SymbolicThread::initialValue(const VariablePtr& variable, const NodePtr& initialiser)
{
    const Type& type = *variable->type;
    if (type.kind == Type::Kind::Reference && initialiser) {
        // A callee cannot change its caller's register, so a constant reference to one is as good as a copy.
        const NodePtr& bound = unwrapped(initialiser);
        if (variable->storage == Variable::Storage::Parameter && type.element->isConst && bound->is(Kind::Variable)
            && isTracked(*bound->variable) && bound->type->isArithmetic())
            return {.root = {.kind = Root::Kind::Private}, .number = valueOf(initialiser).number};
        return placeOf(initialiser);
    }
    if (type.isScalar())
        return initialiser ? valueOf(initialiser) : Value{.number = unknown().number, .isNull = true};

    Value own{.root = {.kind = Root::Kind::Private, .variable = variable, .name = variable->name}};
    if (!initialiser)
        return own;
    // A copy of a struct argument that nothing changes can stand for the argument itself.
    const Value copied = valueOf(initialiser);
    const bool copiesArgument =
        copied.root.kind == Root::Kind::Private && std::ranges::contains(m_kernel.parameters, copied.root.variable);
    return copiesArgument && !m_facts.escaped.contains(variable.get()) ? copied : own;
}

void SymbolicThread::executeIf(const NodePtr& node)
{
    const Polynomial condition = valueOf(node->child(0)).number;
    branch(
        {Guard::Kind::Branch, node->child(0), condition}, [&] { execute(node->child(1)); },
        [&] { execute(node->child(2)); });
    if (endsWithReturn(node->child(1)))
        enterGuard({Guard::Kind::Exit, node->child(0), condition, false});
}

void SymbolicThread::executeLoop(const NodePtr& node)
{
    const bool isFor = node->is(Kind::For);
    const NodePtr& condition = node->child(node->is(Kind::While) ? 0 : 1);
    const NodePtr step = isFor ? node->child(2) : nullptr;
    if (isFor)
        execute(node->child(0));

    const std::set<const Variable*> assigned = assignedIn({condition, step, loopBody(*node)});
    Loop loop{.node = node,
              .function = m_frames.back().function,
              .iteration = fmt::format("iteration#{}", m_facts.loops.size())};
    if (isFor)
        describeCounter(node, loop, assigned);
    forget(assigned);
    if (loop.counter) {
        const Polynomial iteration(std::make_shared<const Atom>(Atom{Atom::Kind::Iteration, loop.iteration}));
        m_values[loop.counter].number = loop.start + loop.step * iteration;
    }
    m_loops.push_back(m_facts.loops.size());
    m_facts.loops.push_back(std::move(loop));

    const size_t outerGuards = m_guards.size();
    if (condition && !node->is(Kind::DoWhile))
        enterGuard({Guard::Kind::Loop, condition, valueOf(condition).number});
    execute(loopBody(*node));
    // A `continue` may have skipped any of the body's assignments.
    forget(assignedIn({loopBody(*node)}));
    execute(step);
    if (node->is(Kind::DoWhile))
        valueOf(condition);

    m_guards.resize(outerGuards);
    m_loops.pop_back();
    forget(assigned);
}

void SymbolicThread::describeCounter(const NodePtr& node, Loop& loop, const std::set<const Variable*>& assigned)
{
    const NodePtr& step = unwrapped(node->child(2));
    const Variable* counter = step ? assignedVariable(*step) : nullptr;
    if (!counter || !counter->type->isIntegral() || !isTracked(*counter) || !m_values.contains(counter)
        || assignedIn({node->child(1), node->child(3)}).contains(counter))
        return;

    const auto isCounter = [&](const NodePtr& other) { return uncast(other)->variable.get() == counter; };
    std::string op = step->text.substr(0, 1);
    NodePtr amount = step->is(Kind::Assign) ? step->child(1) : nullptr;
    if (op == "=") {
        const NodePtr sum = uncast(amount);
        if (!sum->is(Kind::Binary) || !isCounter(sum->child(0)))
            return;
        op = sum->text;
        amount = sum->child(1);
    }
    if ((op != "+" && op != "-") || !isInvariant(amount, assigned) || (amount && !amount->type->isIntegral()))
        return;
    // These parts are evaluated again where they run; their accesses must not be noted twice.
    const auto valueAside = [&](const NodePtr& expression) {
        const size_t noted = m_facts.accesses.size();
        Polynomial value = valueOf(expression).number;
        m_facts.accesses.resize(noted);
        return value;
    };
    loop.counter = counter;
    loop.start = m_values[counter].number;
    loop.step = (amount ? valueAside(amount) : Polynomial(1)) * (op == "+" ? 1 : -1);

    const NodePtr& test = unwrapped(node->child(1));
    const std::set<std::string> comparisons{"<", "<=", ">", ">=", "!="};
    if (test && test->is(Kind::Binary) && comparisons.contains(test->text) && isCounter(test->child(0))
        && isInvariant(test->child(1), assigned)) {
        loop.comparison = test->text;
        loop.bound = valueAside(test->child(1));
    }
}

void SymbolicThread::executeSwitch(const NodePtr& node)
{
    valueOf(node->child(0));
    const std::set<const Variable*> outer = std::exchange(m_switchAssigned, assignedIn({node->child(1)}));
    execute(node->child(1));
    forget(std::exchange(m_switchAssigned, outer));
}

void SymbolicThread::enterGuard(Guard guard)
{
    m_guards.push_back(m_facts.guards.size());
    m_facts.guards.push_back(std::move(guard));
}

void SymbolicThread::branch(Guard guard, const std::function<void()>& one, const std::function<void()>& other)
{
    const size_t outerGuards = m_guards.size();
    Environment before = m_values;
    enterGuard(guard);
    one();
    m_guards.resize(outerGuards);
    const Environment afterOne = std::exchange(m_values, std::move(before));
    guard.holds = !guard.holds;
    enterGuard(std::move(guard));
    other();
    m_guards.resize(outerGuards);
    for (auto& [variable, value] : m_values) {
        const auto found = afterOne.find(variable);
        if (found == afterOne.end())
            continue;
        const bool rootsDiffer = !value.isNull && !found->second.isNull && value.root != found->second.root;
        if (rootsDiffer && variable->type->isPointer())
            m_facts.escaped.insert(variable);
        value = merged(value, found->second);
    }
}

// A pointer keeps its root: update() lets any variable escape that is given a second one.
void SymbolicThread::forget(const std::set<const Variable*>& variables)
{
    for (const Variable* variable : variables) {
        const auto found = m_values.find(variable);
        if (found == m_values.end() || !variable->type->isScalar())
            continue;
        if (found->second.isNull && variable->type->isPointer())
            found->second = unknown();
        found->second.number = unknown().number;
    }
}

SymbolicThread::Value SymbolicThread::merged(const Value& one, const Value& other)
{
    if (one.isNull != other.isNull && (one.isNull ? other : one).root.kind != Root::Kind::Unknown)
        return one.isNull ? other : one;
    if (one.root != other.root)
        return unknown();
    return {one.root, one.number == other.number ? one.number : unknown().number, one.isNull && other.isNull};
}

} // namespace heddle
