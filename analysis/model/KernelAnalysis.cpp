#include "KernelAnalysis.h"

namespace heddle {

namespace {

// Until the compiler has spoken, assume the most that never limits occupancy.
constexpr int assumedRegisters = 32;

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

} // namespace

KernelAnalysis analyzeKernel(const Program& program, const Function& kernel, const AnalysisInput& input)
{
    return analyzeKernel(program, kernel, input, traceHostCode(program));
}

KernelAnalysis analyzeKernel(const Program& program, const Function& kernel, const AnalysisInput& input,
                             const HostTrace& trace)
{
    const KernelFacts facts = deriveFacts(kernel, kernel.body);
    KernelAnalysis analysis{.kernel = &kernel,
                            .launch = chooseLaunch(program, kernel, facts.callees, input, trace),
                            .compiled = input.compiled};
    analysis.occupancy = occupancyFor(facts, analysis.launch, input);
    return analysis;
}

} // namespace heddle
