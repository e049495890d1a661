// Two accesses depend on each other if `offset of one == offset of the other` has a solution within the launch.
// Each array is taken to be an allocation of its own.
#include "KernelModel.h"
#include "LinearEquation.h"

#include <algorithm>

namespace heddle {

namespace {

constexpr size_t maxPairs = 256;

/// The equation for one pair. A variable that both indices use alike appears once, as its difference.
struct Equation {
    std::vector<BoundedTerm> terms;
    int64_t target = 0;
    std::vector<size_t> threadTerms; ///< the differences between threads, as indices into `terms`
    std::map<size_t, size_t> loopTerms; ///< the differences between iterations, by loop
    bool comparesThreads = true; ///< false if the two indices do not follow threads alike
};

Equation equationFor(const IndexShape& one, const IndexShape& other, bool isShared)
{
    Equation equation{.target = other.base - one.base};
    std::vector<Dimension> unmatched = isShared ? other.overBlock() : other.overGrid();
    for (const Dimension& mine : isShared ? one.overBlock() : one.overGrid()) {
        const auto theirs = std::ranges::find_if(unmatched, [&](const Dimension& dimension) {
            return dimension.kind == mine.kind && dimension.which == mine.which && dimension.stride == mine.stride;
        });
        BoundedTerm term{mine.stride, mine.first, mine.first + mine.count - 1};
        if (theirs == unmatched.end()) {
            equation.comparesThreads = equation.comparesThreads && mine.kind == Dimension::Kind::Loop;
        } else {
            term.low -= theirs->first + theirs->count - 1;
            term.high -= theirs->first;
            unmatched.erase(theirs);
            if (mine.kind == Dimension::Kind::Loop)
                equation.loopTerms[mine.which] = equation.terms.size();
            else
                equation.threadTerms.push_back(equation.terms.size());
        }
        equation.terms.push_back(term);
    }
    for (const Dimension& theirs : unmatched) {
        equation.comparesThreads = equation.comparesThreads && theirs.kind == Dimension::Kind::Loop;
        equation.terms.push_back({-theirs.stride, theirs.first, theirs.first + theirs.count - 1});
    }
    return equation;
}

/// A solution in which one difference is not zero.
Solution solveWithDifference(const Equation& equation, size_t difference)
{
    Solution best;
    for (const bool isPositive : {true, false}) {
        std::vector<BoundedTerm> terms = equation.terms;
        BoundedTerm& term = terms[difference];
        if (isPositive)
            term.low = std::max<int64_t>(term.low, 1);
        else
            term.high = std::min<int64_t>(term.high, -1);
        Solution solution = solve(terms, equation.target);
        if (solution.status == Solution::Status::Found)
            return solution;
        best.status = std::max(best.status, solution.status);
    }
    return best;
}

void pinToZero(BoundedTerm& term)
{
    term.low = std::max<int64_t>(term.low, 0);
    term.high = std::min<int64_t>(term.high, 0);
}

Solution::Status betweenThreads(const Equation& equation)
{
    if (!equation.comparesThreads) {
        const bool mayMeet = solve(equation.terms, equation.target).status != Solution::Status::None;
        return mayMeet ? Solution::Status::Undecided : Solution::Status::None;
    }
    Solution::Status status = Solution::Status::None;
    for (const size_t difference : equation.threadTerms) {
        if (status != Solution::Status::Found) {
            const Solution::Status found = solveWithDifference(equation, difference).status;
            status = found == Solution::Status::None ? status : found;
        }
    }
    return status;
}

void addDependences(const KernelModel& model, size_t write, size_t other, std::vector<Dependence>& dependences)
{
    const AccessAnalysis& one = model.analysis.accesses[write];
    const AccessAnalysis& another = model.analysis.accesses[other];
    const std::optional<IndexShape>& shape = model.shapeOf(one);
    const std::optional<IndexShape>& otherShape = model.shapeOf(another);
    std::optional<Equation> equation;
    if (shape && otherShape && one.bytes == another.bytes)
        equation = equationFor(*shape, *otherShape, one.space == MemorySpace::Shared);
    const bool isExact = equation && shape->isExact && otherShape->isExact;

    const Solution::Status threads = equation ? betweenThreads(*equation) : Solution::Status::Undecided;
    if (threads != Solution::Status::None)
        dependences.push_back(
            {write, other, Dependence::Between::Threads, isExact && threads == Solution::Status::Found});

    // Within one thread, a loop carries a dependence if those around it stand still.
    for (const size_t difference : equation ? equation->threadTerms : std::vector<size_t>())
        pinToZero(equation->terms[difference]);
    for (const size_t loop : model.factsOf(one).loops) {
        if (!std::ranges::contains(model.factsOf(another).loops, loop))
            break;
        Dependence dependence{write, other, Dependence::Between::Iterations, false,
                              model.facts.loops[loop].node->range};
        Solution solution{Solution::Status::Undecided};
        if (equation && equation->loopTerms.contains(loop)) {
            const size_t difference = equation->loopTerms[loop];
            solution = solveWithDifference(*equation, difference);
            pinToZero(equation->terms[difference]);
            dependence.isFound = isExact && equation->comparesThreads && solution.status == Solution::Status::Found;
            if (dependence.isFound)
                dependence.distance = std::abs(solution.values[difference]);
        } else if (equation) {
            solution = solve(equation->terms, equation->target);
        }
        if (solution.status != Solution::Status::None)
            dependences.push_back(dependence);
    }
}

} // namespace

std::vector<Dependence> findDependences(const KernelModel& model)
{
    const std::vector<AccessAnalysis>& accesses = model.analysis.accesses;
    std::vector<Dependence> dependences;
    size_t pairs = 0;
    for (size_t write = 0; write < accesses.size(); ++write) {
        const AccessAnalysis& one = accesses[write];
        if (one.kind == Access::Kind::Load || one.space == MemorySpace::Local)
            continue;
        for (size_t other = 0; other < accesses.size() && pairs < maxPairs; ++other) {
            const bool isCounted = other < write && accesses[other].kind != Access::Kind::Load;
            if (isCounted || model.factsOf(accesses[other]).root != model.factsOf(one).root)
                continue;
            ++pairs;
            addDependences(model, write, other, dependences);
        }
    }
    return dependences;
}

} // namespace heddle
