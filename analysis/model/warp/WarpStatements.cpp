#include "Warp.h"

#include <algorithm>
#include <bit>

namespace heddle {

namespace {

using Kind = Node::Kind;

int runsOf(LaneMask lanes)
{
    return std::popcount(lanes & ~(lanes << 1));
}

} // namespace

Warp::Warp(const Function& kernel, const KernelFacts& facts, const std::vector<Issue>& issues,
           const LaunchSetting& launch, Samples& samples)
    : m_kernel(kernel)
    , m_launch(launch)
    , m_samples(samples)
    , m_recorder(facts, issues, samples.accesses)
{
    for (const Argument& argument : launch.arguments) {
        const VariablePtr& parameter = *std::ranges::find(kernel.parameters, argument.parameter, &VariablePtr::get);
        Scalar value = argument.value;
        if (value.type->isPointer()) {
            value.integer += m_memory.allocate(
                {Root::Kind::Argument, parameter, argument.offset, argument.name, value.type->element});
        }
        m_arguments.emplace_back(m_memory.addressOf(parameter) + argument.offset, value);
    }
}

int64_t Warp::run(const Dim3& block, int64_t warp, double weight)
{
    const Dim3& shape = m_launch.block.value;
    m_running = 0;
    m_threadIdx.fill({allLanes});
    for (int lane = 0; lane < lanesPerWarp; ++lane) {
        const int64_t thread = warp * lanesPerWarp + lane;
        m_running |= LaneMask(uint64_t(thread) < volumeOf(shape)) << lane;
        m_threadIdx[0].bits[lane] = thread % shape[0];
        m_threadIdx[1].bits[lane] = thread / shape[0] % shape[1];
        m_threadIdx[2].bits[lane] = thread / shape[0] / shape[1];
    }
    for (Lanes& axis : m_threadIdx)
        axis.isUniform = axis.common(m_running).has_value();
    m_blockIdx = block;
    m_active = m_running;
    m_doubtful = 0;
    m_weight = weight;
    m_steps = 0;
    m_freshLoops = 0;

    m_memory.reset();
    for (const VariablePtr& parameter : m_kernel.parameters) {
        if (parameter->type->isScalar())
            bind(parameter, Lanes::unknown(true));
    }
    for (const auto& [address, value] : m_arguments)
        m_memory.store(address, *value.type, Lanes::uniform(value), allLanes);
    m_recorder.beginWarp(block, warp);
    m_frames.assign(1, {&m_kernel});
    execute(m_kernel.body);
    return m_steps;
}

void Warp::execute(const NodePtr& node)
{
    if (!node || m_active == 0)
        return;
    switch (node->kind) {
    case Kind::Block:
    case Kind::Sequence:
    case Kind::Declarations:
    case Kind::Expression:
    case Kind::Pragma:
    case Kind::Macro:
        for (const NodePtr& child : node->children)
            execute(child);
        break;
    case Kind::Declare:
        if (node->variable->storage == Variable::Storage::Local)
            bind(node->variable, initialValue(*node->variable, node->child(0)));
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
        execute(node->child(1));
        break;
    case Kind::Return:
        executeReturn(node);
        break;
    case Kind::Break:
    case Kind::Continue:
        executeJump(node->is(Kind::Break));
        break;
    case Kind::Empty:
        break;
    default:
        valueOf(node);
    }
}

Lanes Warp::initialValue(const Variable& variable, const NodePtr& initialiser)
{
    if (!initialiser)
        return Lanes::unknown();
    return variable.type->kind == Type::Kind::Reference ? addressOf(initialiser) : valueOf(initialiser);
}

// No lane but the active ones can see a new variable, so all may be set.
void Warp::bind(const VariablePtr& variable, const Lanes& value)
{
    const bool isReference = variable->type->kind == Type::Kind::Reference;
    writePrivate(m_memory.addressOf(variable), isReference ? *types::uint64() : *variable->type, value, allLanes);
}

void Warp::executeIf(const NodePtr& node)
{
    const Lanes condition = valueOf(node->child(0));
    const LaneMask taken = condition.whereTrue(*node->child(0)->type) & m_active;
    const LaneMask unsure = m_active & ~condition.known;
    const bool diverges = unsure == 0 && taken != 0 && taken != m_active;
    BranchSamples& samples = m_samples.branches[node->id];
    samples.node = node;
    samples.executions += m_weight;
    if (diverges) {
        samples.divergent += m_weight;
        samples.interleaved += runsOf(taken) > 1 ? m_weight : 0;
        samples.takingLanes += m_weight * std::popcount(taken);
    }
    const auto side = [&](const NodePtr& code, double& operations) {
        const double before = m_samples.operations;
        execute(code);
        operations += diverges ? m_samples.operations - before : 0;
    };
    branch(
        taken, unsure, [&] { side(node->child(1), samples.thenOperations); },
        [&] { side(node->child(2), samples.elseOperations); });
}

void Warp::executeSwitch(const NodePtr& node)
{
    const Lanes value = valueOf(node->child(0));
    const NodePtr& body = unwrapped(node->child(1));
    const std::vector<NodePtr> statements = body->is(Kind::Block) ? body->children : std::vector{body};
    const LaneMask entered = m_active;
    const LaneMask unsure = entered & ~value.known;
    const LaneMask doubtful = m_doubtful;
    // The lanes that the labels before one statement let in.
    const auto lanesFor = [&](const NodePtr& statement, LaneMask unmatched) {
        LaneMask lanes = 0;
        for (NodePtr label = unwrapped(statement); label->is(Kind::Case); label = unwrapped(label->child(1))) {
            const std::optional<Scalar> wanted = evaluate(label->child(0));
            lanes |= wanted ? unsure : unmatched;
            for (int lane = 0; wanted && lane < lanesPerWarp; ++lane)
                lanes |= LaneMask(value.at(lane) == wanted->integer) << lane;
        }
        return lanes & entered;
    };
    LaneMask matched = 0;
    for (const NodePtr& statement : statements)
        matched |= lanesFor(statement, 0) & ~unsure;

    const size_t mark = m_memory.mark();
    LaneMask skipping = entered;
    m_targets.push_back({});
    m_active = 0;
    m_doubtful |= unsure;
    for (const NodePtr& statement : statements) {
        if (const LaneMask lanes = lanesFor(statement, ~matched)) {
            m_memory.forgetStoresSince(mark, unsure);
            m_active |= lanes;
            skipping &= ~lanes | unsure;
        }
        execute(statement);
    }
    m_memory.forgetStoresSince(mark, unsure);
    m_active |= m_targets.back().broken | skipping;
    m_doubtful = doubtful;
    m_targets.pop_back();
}

void Warp::executeReturn(const NodePtr& node)
{
    Frame& frame = m_frames.back();
    if (const NodePtr& result = node->child(0)) {
        const Type& type = *frame.function->returnType;
        Lanes value = type.kind == Type::Kind::Reference ? addressOf(result) : valueOf(result);
        if (type.kind == Type::Kind::Record && !m_calls.empty()) {
            // The next call to this function reuses its variables.
            const int64_t copy = m_memory.addressOfTemporary(*m_calls.back());
            writePrivate(copy, type, value, frame.returned == 0 ? allLanes : m_active);
            m_memory.forgetRange(copy, type.bytes, m_active & frame.returned);
            frame.result = Lanes::uniform(copy);
        } else if (frame.returned == 0) {
            frame.result = value;
        } else {
            frame.result.assign(m_active, value);
            frame.result.forget(m_active & frame.returned);
        }
    }
    if (m_frames.size() == 1)
        m_running &= ~m_active | m_doubtful;
    frame.returned |= m_active;
    m_active = 0;
}

void Warp::executeJump(bool isBreak)
{
    const auto target = std::find_if(m_targets.rbegin(), m_targets.rend(),
                                     [&](const JumpTarget& candidate) { return isBreak || candidate.isLoop; });
    if (target != m_targets.rend())
        (isBreak ? target->broken : target->continued) |= m_active;
    m_active = 0;
}

} // namespace heddle
