#include "Reuse.h"

#include <algorithm>
#include <cmath>
#include <fmt/format.h>

namespace heddle {

namespace {

constexpr double worthwhileGain = 1.1;
constexpr double tieMargin = 1.03;
constexpr uint64_t maxGridY = 65535;

// The usual choices come first, and win ties.
constexpr Dim3 linearBlocks[] = {{256, 1, 1}, {128, 1, 1}, {512, 1, 1}, {64, 1, 1}, {32, 1, 1}};
constexpr Dim3 planarBlocks[] = {{32, 8, 1}, {32, 4, 1}, {16, 16, 1}, {8, 32, 1}, {32, 2, 1}, {32, 1, 1}};

/// Whether the polynomial reads threadIdx and blockIdx only as `blockIdx * blockDim + threadIdx`.
bool followsLogicalThreads(const Polynomial& polynomial)
{
    Polynomial direct; // the terms with no operation in them
    for (const auto& [monomial, coefficient] : polynomial.terms()) {
        Polynomial term = coefficient;
        for (const AtomPtr& atom : monomial.atoms) {
            if (!std::ranges::all_of(atom->operands, followsLogicalThreads))
                return false;
            term = term
                * Polynomial(atom->operands.empty()
                                 ? atom
                                 : std::make_shared<const Atom>(Atom{Atom::Kind::Unknown, atom->name}));
        }
        direct = direct + term;
    }
    for (const std::string axis : {"x", "y", "z"}) {
        const std::optional<Polynomial> thread = direct.coefficientOf("threadIdx." + axis);
        const std::optional<Polynomial> block = direct.coefficientOf("blockIdx." + axis);
        if (!thread || !block || *block != *thread * builtinPolynomial("blockDim", axis[0] - 'x'))
            return false;
    }
    return true;
}

/// Whether each blockIdx is multiplied by blockDim, and there is one threadIdx for each. A lone one may feed a
/// value, such as a seed, which the offsets and guards do not show.
bool readsBuiltinsTogether(const KernelModel& model)
{
    int threads = 0;
    int blocks = 0;
    int products = 0;
    std::vector<const Function*> functions = model.facts.callees;
    functions.push_back(model.analysis.kernel);
    for (const Function* function : functions) {
        forEachNode(function->body, [&](const NodePtr& node) {
            threads += node->is(Node::Kind::Builtin, "threadIdx");
            blocks += node->is(Node::Kind::Builtin, "blockIdx");
            const auto hasFactor = [&](std::string_view name) {
                return std::ranges::any_of(node->children, [&](const NodePtr& factor) {
                    return uncast(factor)->is(Node::Kind::Builtin, name);
                });
            };
            products += node->is(Node::Kind::Binary, "*") && hasFactor("blockIdx") && hasFactor("blockDim");
        });
    }
    return products > 0 && threads == products && blocks == products;
}

/// Why the block's shape is not a free choice, or nothing.
std::string obstacleIn(const KernelModel& model)
{
    const KernelAnalysis& analysis = model.analysis;
    if (!model.facts.cooperation.empty())
        return "its threads are tied to their block by " + model.facts.cooperation.front().what;
    if (analysis.launch.block.basis == Basis::Guess || analysis.launch.grid.basis == Basis::Guess)
        return "its launch is not known";
    if (analysis.launch.block.value[2] > 1)
        return "three-dimensional blocks are left to the tuner";
    const bool isLogical = std::ranges::all_of(model.facts.accesses, followsLogicalThreads, &Access::offset)
        && std::ranges::all_of(model.facts.guards, followsLogicalThreads, &Guard::condition);
    if (!isLogical || !readsBuiltinsTogether(model))
        return "what it computes may depend on the shape of its blocks";
    return {};
}

struct Candidate {
    ShapeAdvice advice;
    Workload workload;
    double sectors = 0; ///< of all global requests
};

Candidate tryShape(const KernelModel& model, const Workload& present, const Dim3& block, bool swapsAxes)
{
    const LaunchSetting& launch = model.analysis.launch;
    Candidate candidate{{.block = block, .swapsAxes = swapsAxes}, present};
    const std::array<size_t, 3> source{swapsAxes ? 1U : 0U, swapsAxes ? 0U : 1U, 2};
    for (size_t axis = 0; axis < 3; ++axis) {
        const uint64_t threads = uint64_t{launch.grid.value[source[axis]]} * launch.block.value[source[axis]];
        candidate.advice.grid[axis] = uint32_t(std::min<uint64_t>((threads - 1) / block[axis] + 1, INT32_MAX));
    }
    Workload& workload = candidate.workload;
    workload.blocks = double(volumeOf(candidate.advice.grid));
    workload.resources.threads = int64_t(volumeOf(block));
    const double warpRatio = workload.blocks * std::ceil(double(volumeOf(block)) / lanesPerWarp) / launch.warps();
    workload.operations *= warpRatio;
    workload.doubleOperations *= warpRatio;

    for (const AccessAnalysis& access : model.analysis.accesses) {
        Workload::Demand& demand = workload.demands[indexOf(model, access)];
        const std::optional<IndexShape>& shape = model.shapeOf(access);
        demand.requests *= warpRatio;
        if (!shape || access.space != MemorySpace::Global)
            continue;
        Request request{allLanes >> (lanesPerWarp - std::min<uint64_t>(volumeOf(block), lanesPerWarp)),
                        int(access.bytes)};
        for (int lane = 0; lane < lanesPerWarp; ++lane) {
            request.offsets[lane] = lane % block[0] * shape->thread(source[0]).stride
                + lane / block[0] % block[1] * shape->thread(source[1]).stride;
        }
        const GlobalCost cost = globalCostOf(request);
        demand = globalDemand(model, access, demand.requests, cost.sectors, cost.lines);
        candidate.sectors += demand.requests * cost.sectors;
    }
    return candidate;
}

std::string reasonFor(const Candidate& best, const Candidate& present, const KernelModel& model)
{
    const Device& device = model.device;
    if (best.sectors * worthwhileGain < present.sectors)
        return fmt::format("its warps would touch {:.1f} times fewer sectors", present.sectors / best.sectors);
    if (present.workload.blocks < device.multiprocessors) {
        return fmt::format("{:.0f} blocks would keep more of the {} multiprocessors busy than {:.0f} do",
                           best.workload.blocks, device.multiprocessors, present.workload.blocks);
    }
    if (present.workload.resources.threads % lanesPerWarp != 0)
        return "its warps would be full";
    const double before = model.analysis.occupancy.theoretical.fraction;
    const double after = residencyOf(device, best.workload.resources).fraction;
    if (after > before)
        return fmt::format("occupancy would rise from {:.0f}% to {:.0f}%", before * 100, after * 100);
    if (best.workload.blocks < present.workload.blocks)
        return "its threads do so little that starting blocks takes much of the time";
    return "its warps would touch fewer cache lines";
}

} // namespace

ShapeAdvice adviseShape(const KernelModel& model)
{
    const LaunchSetting& launch = model.analysis.launch;
    const auto keep = [&](std::string reason) {
        return ShapeAdvice{launch.grid.value, launch.block.value, false, false, std::move(reason)};
    };
    if (std::string obstacle = obstacleIn(model); !obstacle.empty())
        return keep(std::move(obstacle));

    // The present shape is judged by the same simple warp as the others, so that only the shapes differ.
    const Workload workload = workloadOf(model);
    const Candidate present = tryShape(model, workload, launch.block.value, false);
    Candidate best = present;
    const auto consider = [&](const Dim3& block, bool swapsAxes) {
        Candidate candidate = tryShape(model, workload, block, swapsAxes);
        candidate.advice.gain = gainOf(present.workload, candidate.workload, model.device);
        if (candidate.advice.gain > best.advice.gain * tieMargin && candidate.advice.grid[1] <= maxGridY
            && residencyOf(model.device, candidate.workload.resources).blocks > 0)
            best = std::move(candidate);
    };
    if (launch.grid.value[1] > 1 || launch.block.value[1] > 1) {
        for (const Dim3& block : planarBlocks) {
            consider(block, false);
            consider(block, true);
        }
    } else {
        for (const Dim3& block : linearBlocks)
            consider(block, false);
    }
    if (best.advice.gain < worthwhileGain)
        return keep("no other shape is predicted to be clearly faster");
    best.advice.isChange = true;
    best.advice.reason = reasonFor(best, present, model);
    return best.advice;
}

} // namespace heddle
