#include "KernelAnalysis.h"

#include "KernelModel.h"
#include "analysis/checks/Checks.h"

#include <algorithm>
#include <cmath>

namespace heddle {

namespace {

// Until the compiler has spoken, assume the most that never limits occupancy.
constexpr int assumedRegisters = 32;
constexpr size_t maxRevisedGuesses = 12;

int64_t staticSharedBytesOf(const KernelFacts& facts)
{
    std::set<const Variable*> counted;
    int64_t bytes = 0;
    for (const Access& access : facts.accesses) {
        if (access.root.kind == Root::Kind::Shared && counted.insert(access.root.variable.get()).second)
            bytes += access.root.variable->type->bytes;
    }
    return bytes;
}

Occupancy occupancyFor(const KernelFacts& facts, const LaunchSetting& launch, const AnalysisInput& input)
{
    Given<int> registers{assumedRegisters, Basis::Guess};
    Given<int64_t> sharedBytes{staticSharedBytesOf(facts), Basis::Source};
    if (input.compiled) {
        registers = {input.compiled->registers, Basis::Compiler};
        sharedBytes = {input.compiled->sharedBytes, Basis::Compiler};
    }
    const BlockResources resources{int64_t(volumeOf(launch.block.value)), registers.value,
                                   sharedBytes.value + launch.dynamicSharedBytes.value};
    Occupancy occupancy = occupancyOf(input.device, resources, volumeOf(launch.grid.value));
    occupancy.registers = registers;
    occupancy.staticSharedBytes = sharedBytes;
    return occupancy;
}

/// With every unknown integer at one size, a border or a start swallows the whole extent and no thread works.
/// Then each guess starts from 1, and takes that size again only if no less of the kernel runs for it.
void reviseGuesses(KernelModel& model)
{
    LaunchSetting& launch = model.analysis.launch;
    const auto reachOf = [](const Samples& samples) {
        return std::ranges::count_if(samples.accesses, &AccessSamples::isReached);
    };
    const auto sample = [&](const LaunchSetting& setting) {
        return sampleWarps(*model.analysis.kernel, model.facts, model.issues, setting);
    };
    LaunchSetting revised = launch;
    std::vector<Argument*> guesses;
    for (Argument& argument : revised.arguments) {
        // A default of 0 is most often a variable that input is yet to fill.
        const bool isOpen =
            argument.basis == Basis::Guess || (argument.basis == Basis::Default && argument.value.integer == 0);
        if (argument.isSize() && isOpen) {
            argument.value.integer = 1;
            argument.basis = Basis::Guess;
            guesses.push_back(&argument);
        }
    }
    if (2 * reachOf(model.samples) >= std::ssize(model.facts.accesses) || guesses.empty()
        || guesses.size() > maxRevisedGuesses)
        return;

    Samples best = sample(revised);
    for (Argument* guess : guesses) {
        guess->value = integerScalar(guessedSize, guess->value.type);
        if (Samples samples = sample(revised); reachOf(samples) >= reachOf(best))
            best = std::move(samples);
        else
            guess->value.integer = 1;
    }
    if (reachOf(best) > reachOf(model.samples)) {
        launch = std::move(revised);
        model.samples = std::move(best);
    }
}

std::vector<std::optional<IndexShape>> shapesOf(const KernelModel& model)
{
    std::vector<std::optional<int64_t>> trips;
    for (const Loop& loop : model.facts.loops) {
        const std::optional<double> mean = model.samples.tripsOf(loop);
        trips.push_back(mean ? std::llround(*mean) : compileTimeTrips(loop));
    }
    std::vector<std::optional<IndexShape>> shapes;
    for (const Access& access : model.facts.accesses) {
        const bool hasShape = access.root.kind != Root::Kind::Unknown && access.root.kind != Root::Kind::Private;
        shapes.push_back(hasShape ? shapeOf(access, model.facts, model.analysis.launch, trips) : std::nullopt);
    }
    return shapes;
}

} // namespace

KernelModel modelAccesses(const Function& kernel, KernelFacts facts, LaunchSetting launch, const AnalysisInput& input,
                          const std::set<const Variable*>& restricted)
{
    KernelModel model{input.device, std::move(facts)};
    KernelAnalysis& analysis = model.analysis;
    analysis.kernel = &kernel;
    analysis.compiled = input.compiled;
    analysis.launch = std::move(launch);
    analysis.occupancy = occupancyFor(model.facts, analysis.launch, input);

    model.issues = predictIssues(model.facts, restricted);
    model.samples = sampleWarps(kernel, model.facts, model.issues, analysis.launch);
    reviseGuesses(model);
    model.shapes = shapesOf(model);
    analysis.accesses = describeAccesses(model);
    return model;
}

KernelAnalysis analyzeKernel(const Program& program, const Function& kernel, const AnalysisInput& input)
{
    return analyzeKernel(program, kernel, input, traceHostCode(program));
}

KernelAnalysis analyzeKernel(const Program& program, const Function& kernel, const AnalysisInput& input,
                             const HostTrace& trace)
{
    KernelFacts facts = deriveFacts(kernel, kernel.body);
    LaunchSetting launch = chooseLaunch(program, kernel, facts.callees, input, trace);
    KernelModel model = modelAccesses(kernel, std::move(facts), std::move(launch), input);
    KernelAnalysis& analysis = model.analysis;
    analysis.totals = sumTraffic(model);
    analysis.dependences = findDependences(model);
    analysis.placements = advisePlacements(model);
    analysis.shape = adviseShape(model);
    analysis.findings = runChecks(model);
    return std::move(model.analysis);
}

} // namespace heddle
