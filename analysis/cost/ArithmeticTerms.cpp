#include "Costing.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>

namespace heddle {

namespace {

using Kind = Node::Kind;

// What nvcc does unasked.
constexpr double defaultUnrolling = 4;
constexpr double maxWholeTrips = 64;
constexpr double maxBodyCopies = 128; // for a nest, with all of a thread's items
constexpr double assumedTrips = 8;

// In instructions.
constexpr double perFloatingOperation = 0.6; // most multiplications fuse with an addition
constexpr double perIndexOperation = 0.2; // most leave their loop, or become an offset
constexpr double interiorIndexShare = 0.5; // the rest are tests against the edges
constexpr double perDivision = 20;
constexpr double perIteration = 3;
constexpr double perThread = 12;
constexpr double perItem = 2;

constexpr double baseRegisters = 20;
constexpr double barrierCycles = 20;
constexpr double barrierCyclesPerWarp = 4;

/// The factor of the loop's `#pragma unroll`, which is 0 if it names none.
std::optional<double> askedUnrolling(const Loop& loop)
{
    const NodePtr pragma = findNode(loop.function->body, [&](const NodePtr& node) {
        return node->is(Kind::Pragma) && node->child(0) == loop.node;
    });
    return pragma
        ? std::optional(double(std::strtol(pragma->text.c_str() + pragma->text.find_last_of(' ') + 1, nullptr, 10)))
        : std::nullopt;
}

bool hasKnownTrips(const Draft& draft, const Loop& loop)
{
    const auto isOpen = [&](const Atom& atom) {
        if (atom.kind != Atom::Kind::Parameter)
            return atom.kind != Atom::Kind::Constant && atom.kind != Atom::Kind::Operation;
        const std::string_view parameter = wordsIn(atom.name).front();
        return !std::ranges::contains(draft.assignedParameters, parameter, &Variable::name);
    };
    return !loop.comparison.empty() && !(loop.bound - loop.start).mentions(isOpen) && !loop.step.mentions(isOpen);
}

} // namespace

double carriedRegisters(const Loop& loop)
{
    std::set<const Variable*> declared;
    std::set<const Variable*> carried;
    double registers = 0;
    forEachNode(loopBody(*loop.node), [&](const NodePtr& node) {
        if (node->is(Kind::Declare))
            declared.insert(node->variable.get());
        const Variable* variable = assignedVariable(*node);
        if (variable && variable->type->isFloating() && !declared.contains(variable) && carried.insert(variable).second)
            registers += std::ceil(double(variable->type->bytes) / bankBytes);
    });
    return registers;
}

void addLoops(Costing& costing)
{
    const KernelModel& logical = costing.logical;
    const std::vector<Loop>& loops = logical.facts.loops;
    costing.loops.resize(loops.size());
    std::vector<double> bodyCopies(loops.size());
    // Inner loops are listed later, and are unrolled first.
    for (size_t index = loops.size(); index-- > 0;) {
        const Loop& loop = loops[index];
        LoopCost& cost = costing.loops[index];
        const auto sampled = logical.samples.loops.find(loop.node.get());
        cost.trips = std::max(logical.samples.tripsOf(loop).value_or(assumedTrips), 1.0);
        // A callee's loop is listed once for each call, and sampled once for all.
        const auto listings = double(std::ranges::count(loops, loop.node, &Loop::node));
        if (sampled != logical.samples.loops.end())
            cost.iterations = sampled->second.iterations / listings / logical.analysis.launch.warps();

        double innerCopies = loop.function == logical.analysis.kernel ? costing.layout.itemsPerThread() : 1;
        for (const Access& access : logical.facts.accesses) {
            const auto place = std::ranges::find(access.loops, index);
            if (access.loops.end() - place > 1)
                innerCopies = std::max(innerCopies, bodyCopies[place[1]]);
        }
        const std::optional<double> asked = askedUnrolling(loop);
        const bool isAllowed = asked ? *asked == 0 || cost.trips <= *asked
                                     : cost.trips <= maxWholeTrips && cost.trips * innerCopies <= maxBodyCopies;
        cost.isUnrolledWhole = isAllowed && hasKnownTrips(costing.draft, loop);
        bodyCopies[index] = cost.isUnrolledWhole ? cost.trips * innerCopies : maxBodyCopies;
        // Iterations that fill no whole round run in the remainder, a few at a time.
        const double factor = asked.value_or(0) > 0 ? *asked : loop.counter ? defaultUnrolling : 1;
        cost.unrolled = cost.isUnrolledWhole ? cost.trips : factor <= cost.trips ? factor : std::min(cost.trips, 2.0);
    }
}

void addArithmetic(Costing& costing)
{
    const Samples& samples = costing.logical.samples;
    const Layout& layout = costing.layout;
    Workload& workload = costing.workload;
    const double items = layout.itemsPerThread();

    double indexOperations = samples.operations - samples.floatingOperations;
    for (const AccessAnalysis& access : costing.accesses())
        indexOperations -= access.executions;
    // Constants fold in a loop that is unrolled whole.
    const auto busiest = std::ranges::max_element(costing.loops, {}, &LoopCost::iterations);
    indexOperations /= busiest != costing.loops.end() && busiest->isUnrolledWhole ? 2 : 1;
    indexOperations *= costing.draft.interior.test ? interiorIndexShare : 1;
    // Items share much of their index arithmetic. A specialised divisor becomes a shift or a multiplication.
    const bool isSpecialised = costing.draft.fixedBlock || !costing.draft.assignedParameters.empty();
    workload.operations += layout.warps() * (perThread + perItem * items)
        + costing.perItem(std::max(indexOperations, 0.0)) * perIndexOperation * std::sqrt(items)
        + costing.perItem(samples.floatingOperations) * perFloatingOperation * items
        + costing.perItem(samples.divisions) * (isSpecialised ? perDivision / 4 : perDivision) * items;
    workload.doubleOperations += costing.perItem(samples.doubleOperations) * perFloatingOperation * items;

    double carried = 0;
    for (size_t index = 0; index < costing.loops.size(); ++index) {
        const LoopCost& loop = costing.loops[index];
        if (!loop.isUnrolledWhole)
            workload.operations += layout.warps() * loop.iterations * perIteration / loop.unrolled;
        carried = std::max(carried, carriedRegisters(costing.logical.facts.loops[index]));
    }
    workload.resources.registers += int(baseRegisters + items * std::max(carried, 1.0));

    for (const Cooperation& use : costing.logical.facts.cooperation) {
        if (use.kind != Cooperation::Kind::Barrier)
            continue;
        const double count = use.loops.empty() ? 1 : costing.loops[use.loops.back()].iterations;
        workload.demands.push_back({.requests = count * layout.warps(),
                                    .stallPerRequest = barrierCycles + barrierCyclesPerWarp * layout.warpsPerBlock()});
    }
}

} // namespace heddle
