// A long loop runs twice, which shows how its counters move, and then only at a few of its later iterations.
#include "Warp.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace heddle {

namespace {

using Kind = Node::Kind;

constexpr int leadingIterations = 2;
constexpr int64_t sampledIterations = 4;
constexpr int64_t maxUnsampledRemainder = 6;
constexpr int maxIterations = 64; // enough to halve or double any integer
constexpr int64_t maxStepsPerWarp = 60000;
constexpr double assumedTrips = 8;
constexpr double phaseStep = 0.7548776662466927; // irrational, so that samples fall into step with no stride
constexpr int64_t endless = int64_t{1} << 40;

bool onlyAddsTo(const Node& assignment, const Variable* variable)
{
    if (assignment.text != "=")
        return assignment.text.starts_with('+') || assignment.text.starts_with('-');
    const NodePtr& sum = uncast(assignment.child(1));
    const auto isItself = [&](size_t side) { return uncast(sum->child(side))->variable.get() == variable; };
    return (sum->is(Kind::Binary, "+") && (isItself(0) || isItself(1))) || (sum->is(Kind::Binary, "-") && isItself(0));
}

/// For how many steps `gap op 0` stays true, if each step adds `slope` to the gap.
int64_t tripsWhile(std::string_view op, int64_t gap, int64_t slope)
{
    if (op == "!=")
        return slope != 0 && gap % slope == 0 && gap / slope <= 0 ? -gap / slope : endless;
    const int64_t room = (op[0] == '<' ? -gap : gap) + (op.ends_with('=') ? 1 : 0);
    const int64_t speed = op[0] == '<' ? slope : -slope;
    if (room <= 0)
        return 0;
    return speed > 0 ? std::min((room - 1) / speed + 1, endless) : endless;
}

const NodePtr& conditionOf(const Node& loop)
{
    return loop.child(loop.is(Kind::While) ? 0 : 1);
}

} // namespace

const Warp::LoopShape& Warp::shapeOf(const Node& loop)
{
    const auto [found, isNew] = m_loopShapes.try_emplace(&loop);
    LoopShape& shape = found->second;
    if (!isNew)
        return shape;
    std::set<const Variable*> others;
    for (size_t part = loop.is(Kind::For) ? 1 : 0; part < loop.children.size(); ++part) {
        forEachNode(loop.child(part), [&](const NodePtr& node) {
            shape.hasReturn = shape.hasReturn || node->is(Kind::Return);
            if (node->is(Kind::Declare))
                others.insert(node->variable.get());
            const Variable* variable = assignedVariable(*node);
            if (!variable)
                return;
            const bool canCount = variable->type->kind == Type::Kind::Integer || variable->type->isPointer();
            if (!canCount || variable->storage > Variable::Storage::Local || !onlyAddsTo(*node, variable))
                others.insert(variable);
            else if (!std::ranges::contains(shape.counters, variable, &VariablePtr::get))
                shape.counters.push_back(unwrapped(node->child(0))->variable);
        });
    }
    std::erase_if(shape.counters, [&](const VariablePtr& counter) { return others.contains(counter.get()); });
    return shape;
}

Warp::CounterValues Warp::valuesOf(const LoopShape& shape)
{
    CounterValues values;
    values.reserve(shape.counters.size());
    for (const VariablePtr& counter : shape.counters)
        values.push_back(m_memory.load(m_memory.addressOf(counter), *counter->type));
    return values;
}

void Warp::iterate(const Node& loop, double weight)
{
    const double outerWeight = m_weight;
    m_weight *= weight;
    m_samples.loops[&loop].iterations += m_weight;
    execute(loopBody(loop));
    m_active |= std::exchange(m_targets.back().continued, 0);
    if (loop.is(Kind::For))
        execute(loop.child(2));
    m_weight = outerWeight;
    m_freshLoops = 0;
}

void Warp::executeLoop(const NodePtr& node)
{
    if (node->is(Kind::For))
        execute(node->child(0));
    const LoopShape& shape = shapeOf(*node);
    const NodePtr& condition = conditionOf(*node);
    const size_t mark = m_memory.mark();
    const LaneMask doubtful = m_doubtful;
    const size_t freshLoops = m_freshLoops++;
    LoopSamples& samples = m_samples.loops[node.get()];
    samples.entries += m_weight;
    m_targets.push_back({.isLoop = true});

    LaneMask finished = 0;
    LaneMask unsure = 0; // lanes that are not known to stop when they really would
    std::array<CounterValues, leadingIterations + 1> history;
    for (int iteration = 0; m_active != 0; ++iteration) {
        if (iteration <= leadingIterations)
            history[iteration] = valuesOf(shape);
        if (iteration == leadingIterations && unsure == 0 && sampleRemainder(*node, shape, history))
            break;
        if (condition && (iteration > 0 || !node->is(Kind::DoWhile))) {
            const Lanes value = valueOf(condition);
            unsure |= m_active & ~value.known;
            const LaneMask going = m_active & (value.whereTrue(*condition->type) | ~value.known);
            finished |= m_active & ~going;
            m_active = going;
            m_doubtful |= unsure;
        }
        const int limit = m_steps > maxStepsPerWarp ? 1 : (unsure != 0 ? leadingIterations : maxIterations);
        if (m_active == 0 || iteration >= limit) {
            unsure |= m_active;
            break;
        }
        iterate(*node, unsure != 0 ? assumedTrips / leadingIterations : 1);
    }

    samples.isAssumed = samples.isAssumed || unsure != 0;
    const LaneMask broken = m_targets.back().broken;
    m_memory.forgetStoresSince(mark, unsure | (broken & m_doubtful & ~doubtful));
    m_active |= finished | broken;
    if (!shape.hasReturn)
        m_doubtful = doubtful;
    m_freshLoops = freshLoops;
    m_targets.pop_back();
}

std::optional<Lanes> Warp::remainingTrips(const NodePtr& condition, const std::function<void(int64_t)>& skipAhead)
{
    const NodePtr& test = unwrapped(condition);
    if (!test || !test->is(Kind::Binary))
        return std::nullopt;
    if (test->text == "&&") {
        const std::optional<Lanes> left = remainingTrips(test->child(0), skipAhead);
        const std::optional<Lanes> right = remainingTrips(test->child(1), skipAhead);
        const Type* type = types::uint64();
        return left && right ? std::optional(applyBinary("min", *left, type, *right, type, type)) : std::nullopt;
    }
    const std::string& op = test->text;
    const bool compares = op == "<" || op == "<=" || op == ">" || op == ">=" || op == "!=";
    if (!compares || test->child(0)->type->isFloating()
        || findNode(test, [](const NodePtr& part) { return assignedVariable(*part) != nullptr; }))
        return std::nullopt;

    const auto gapAfter = [&](int64_t iterations) {
        skipAhead(iterations);
        const Lanes left = valueOf(test->child(0));
        return advanced(left, valueOf(test->child(1)), -1);
    };
    const Lanes next = gapAfter(1);
    const Lanes gap = gapAfter(0);
    const Lanes slope = advanced(next, gap, -1);
    if ((m_active & ~slope.known) != 0)
        return std::nullopt;
    Lanes trips{allLanes, slope.isUniform};
    for (int lane = 0; lane < (trips.isUniform ? 1 : lanesPerWarp); ++lane) {
        const bool isInRange = gap.at(lane) > INT64_MIN / 2 && gap.at(lane) < INT64_MAX / 2;
        trips.bits[lane] = isInRange ? tripsWhile(op, gap.at(lane), slope.at(lane)) : endless;
    }
    return trips;
}

bool Warp::sampleRemainder(const Node& loop, const LoopShape& shape, const std::array<CounterValues, 3>& history)
{
    const LaneMask entered = m_active;
    const LaneMask assigned = assignedLanes();
    CounterValues strides;
    for (size_t index = 0; index < shape.counters.size(); ++index) {
        const Lanes first = advanced(history[1][index], history[0][index], -1);
        const Lanes second = advanced(history[2][index], history[1][index], -1);
        const bool isSteady = advanced(second, first, -1).common(entered) == 0;
        strides.push_back(isSteady ? second : Lanes::unknown());
    }
    const auto setCounters = [&](const Lanes& iterations) {
        for (size_t index = 0; index < shape.counters.size(); ++index) {
            const Type* wide = types::uint64();
            const Type* type = shape.counters[index]->type;
            const Lanes distance = applyBinary("*", strides[index], wide, iterations, wide, wide);
            if (strides[index].known != 0) {
                m_memory.store(m_memory.addressOf(shape.counters[index]), *type,
                               converted(advanced(history[2][index], distance, 1), wide, type), assigned);
            }
        }
    };

    const double weight = std::exchange(m_weight, 0);
    const std::optional<Lanes> trips =
        remainingTrips(conditionOf(loop), [&](int64_t iterations) { setCounters(Lanes::uniform(iterations)); });
    m_weight = weight;
    int64_t longest = 0;
    for (int lane = 0; trips && lane < lanesPerWarp; ++lane)
        longest = std::max(longest, hasLane(entered, lane) ? trips->at(lane) : 0);
    if (longest <= maxUnsampledRemainder || longest == endless)
        return false;

    // One iteration from each of a few equal stretches. Other variables keep values from earlier iterations.
    const size_t mark = m_memory.mark();
    const int64_t stretches = m_steps > maxStepsPerWarp ? 1 : sampledIterations;
    LaneMask staying = entered;
    for (int64_t stretch = 0; stretch < stretches; ++stretch) {
        const int64_t first = longest * stretch / stretches;
        const int64_t length = longest * (stretch + 1) / stretches - first;
        m_phase = std::fmod(m_phase + phaseStep, 1);
        const int64_t iteration = first + int64_t(m_phase * double(length));
        m_active = 0;
        for (int lane = 0; lane < lanesPerWarp; ++lane)
            m_active |= LaneMask(trips->at(lane) > iteration) << lane;
        const LaneMask running = m_active &= staying;
        if (running == 0)
            break;
        setCounters(Lanes::uniform(iteration));
        m_weight = weight * double(length);
        valueOf(conditionOf(loop));
        iterate(loop, 1);
        staying &= ~running | m_active;
    }
    m_weight = weight;
    m_memory.forgetStoresSince(mark, entered);
    Lanes finalTrips = *trips;
    finalTrips.forget(entered & ~staying);
    setCounters(finalTrips);
    m_active = staying;
    return true;
}

} // namespace heddle
