#include "CostModel.h"

#include "Costing.h"
#include "analysis/ir/Printer.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace heddle {

namespace {

constexpr double maxRegisters = 255;
constexpr double maxBlocksOnHigherAxes = 65535;
// Blocks narrower than a warp pay only while there are too few threads to give each scheduler a few warps.
constexpr double maxNarrowBlocksPerMultiprocessor = 32;
// The compiler can do without a few of the registers that it would like.
constexpr double spareRegisters = 16;

/// The launch with the axes that rewrites have added, each in blocks of one thread.
LaunchSetting withAddedAxes(const LaunchSetting& original, const Draft& draft)
{
    LaunchSetting launch = original;
    const Bindings arguments = [&](const NodePtr& node) -> std::optional<Scalar> {
        if (node->is(Node::Kind::Member)
            && (node->child(0)->variable == draft.grid || node->child(0)->variable == draft.block)) {
            const Dim3& shape = (node->child(0)->variable == draft.grid ? original.grid : original.block).value;
            return Scalar{.type = node->type, .integer = shape[node->text.front() - 'x']};
        }
        for (const auto& [variable, value] : draft.extras.values) {
            if (node->variable == variable)
                return evaluate(value, arguments);
        }
        const Argument* argument = original.find(describe(node));
        return argument ? std::optional(argument->value) : std::nullopt;
    };
    for (size_t axis = 0; axis < 3; ++axis) {
        if (!draft.addedExtents[axis])
            continue;
        const std::optional<Scalar> extent = evaluate(draft.addedExtents[axis], arguments);
        launch.grid.value[axis] = uint32_t(std::clamp<int64_t>(extent ? extent->integer : guessedSize, 1, INT32_MAX));
        launch.block.value[axis] = 1;
    }
    return launch;
}

bool suitsLaunch(const Layout& layout, const LaunchSetting& launch, const Device& device)
{
    const double capacity = layout.blocks() * layout.threadsPerBlock() * layout.itemsPerThread();
    const bool isMostlyIdle =
        capacity > 2 * std::max<double>(layout.logicalThreads, lanesPerWarp) && layout.threadsPerBlock() > lanesPerWarp;
    const bool hasFewThreads = launch.grid.basis != Basis::Guess
        && layout.blocks() <= maxNarrowBlocksPerMultiprocessor * device.multiprocessors;
    return !isMostlyIdle && (layout.launchedThreadsPerBlock() >= lanesPerWarp || hasFewThreads)
        && std::max(layout.grid[1], layout.grid[2]) <= maxBlocksOnHigherAxes;
}

} // namespace

CostModel::CostModel(Device device, LaunchSetting launch)
    : m_device(std::move(device))
    , m_launch(std::move(launch))
{
}

const KernelModel& CostModel::modelOf(const Draft& draft)
{
    const auto build = [&] {
        auto body = std::make_unique<Body>(*draft.kernel);
        body->kernel.body = draft.body;
        KernelFacts facts = draft.facts();
        for (Loop& loop : facts.loops)
            loop.function = loop.function == draft.kernel ? &body->kernel : loop.function;
        body->model =
            modelAccesses(body->kernel, std::move(facts), withAddedAxes(m_launch, draft), {m_device}, draft.restricted);
        return body;
    };
    return m_bodies.get({draft.body, draft.restricted}, build)->model;
}

double CostModel::predictMs(const Draft& draft)
{
    constexpr double never = std::numeric_limits<double>::infinity();
    const KernelModel& logical = modelOf(draft);
    Costing costing{draft, logical, layoutOf(draft, logical.analysis.launch)};
    const Layout& layout = costing.layout;
    if (draft.mapping && !suitsLaunch(layout, logical.analysis.launch, m_device))
        return never;

    Workload& workload = costing.workload;
    workload.blocks = layout.blocks();
    workload.resources = {int64_t(layout.threadsPerBlock()), 0, logical.analysis.occupancy.resources.sharedBytes};
    for (const auto term : {addLoops, addAccesses, addArithmetic, addRewrites})
        term(costing);

    const double residentThreads =
        std::max<double>(layout.launchedThreadsPerBlock(), lanesPerWarp) * std::max(draft.residentBlocks, 1);
    const double allowed = std::min(maxRegisters, std::floor(m_device.registersPerMultiprocessor / residentThreads));
    if (costing.pinnedRegisters >= allowed)
        return never;
    const double wanted = workload.resources.registers;
    workload.resources.registers = int(std::min(wanted, allowed));
    const double spillFactor = std::max((wanted - spareRegisters) / allowed, 1.0);
    const double ms = cyclesOf(workload, m_device) * spillFactor * spillFactor / std::max(m_device.clockHz, 1.0) * 1000;
    // Whatever the model makes of an odd kernel, plans must stay in an order.
    return std::isfinite(ms) ? ms : std::numeric_limits<float>::max();
}

LeastWork CostModel::leastWork(const Draft& original)
{
    const KernelModel& model = modelOf(original);
    std::map<std::pair<std::string, bool>, double> bytesByArray;
    for (const AccessAnalysis& access : model.analysis.accesses) {
        if (access.space != MemorySpace::Global || !access.inGrid || access.isCountAssumed)
            continue;
        // Several members of a struct are one array, and each is counted once.
        const NodePtr& node = model.factsOf(access).node;
        const std::string member = node->is(Node::Kind::Member) ? node->text : "";
        const std::string array = access.array + "." + member;
        // A load after a store may only read that back.
        if (access.kind == Access::Kind::Load && bytesByArray.contains({array, false}))
            continue;
        double& bytes = bytesByArray[{array, access.kind == Access::Kind::Load}];
        bytes = std::max(bytes, std::min(access.inGrid->bytes, model.samplesOf(access).lanes * double(access.bytes)));
    }
    const Samples& samples = model.samples;
    const bool areLoopsKnown =
        std::ranges::none_of(samples.loops, [](const auto& loop) { return loop.second.isAssumed; });
    LeastWork work{.flops = areLoopsKnown ? samples.flops : 0,
                   .isDouble = 2 * samples.doubleOperations > samples.floatingOperations};
    for (const auto& [array, bytes] : bytesByArray)
        work.bytes += bytes;
    return work;
}

LaunchSetting launchFromSource(const Draft& original, const HostTrace& trace)
{
    HostTrace own;
    if (const auto found = trace.find(original.site->launch.get()); found != trace.end())
        own.insert(*found);
    return chooseLaunch(*original.program, *original.kernel, original.facts().callees, {}, own);
}

LaunchSetting launchFromCapture(const Draft& original, const Dim3& grid, const Dim3& block, int64_t sharedBytes)
{
    LaunchSetting launch = chooseLaunch(*original.program, *original.kernel, original.facts().callees,
                                        {.sizes = original.evidence.integers, .grid = grid, .block = block}, {});
    launch.dynamicSharedBytes = {sharedBytes, Basis::User};
    return launch;
}

} // namespace heddle
