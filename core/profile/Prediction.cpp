#include "Prediction.h"

#include "analysis/ir/Scalar.h"
#include "analysis/model/KernelAnalysis.h"
#include "analysis/rewrites/Export.h"
#include "core/analyze/Parsing.h"

namespace heddle {

namespace {

std::map<std::string, int64_t> integerArguments(const Function& kernel, const std::vector<std::string>& arguments)
{
    std::map<std::string, int64_t> values;
    for (size_t index = 0; index < std::min(kernel.parameters.size(), arguments.size()); ++index) {
        const Variable& parameter = *kernel.parameters[index];
        for (const Field& field : scalarsOf(*parameter.type)) {
            if (field.type->isIntegral() && size_t(field.offset + field.type->bytes) <= arguments[index].size())
                values[parameter.name + field.name] =
                    scalarAt(arguments[index].data() + field.offset, field.type).integer;
        }
    }
    return values;
}

std::optional<double> bankConflictsOf(const KernelAnalysis& analysis)
{
    double conflicts = 0;
    for (const AccessAnalysis& access : analysis.accesses) {
        if (access.space != MemorySpace::Shared || access.kind == Access::Kind::Atomic || access.requests == 0)
            continue;
        if (!access.wavefrontsPerRequest || !access.idealWavefrontsPerRequest)
            return std::nullopt;
        conflicts += access.requests * (*access.wavefrontsPerRequest - *access.idealWavefrontsPerRequest);
    }
    return conflicts;
}

} // namespace

LaunchFigures predictedFigures(const KernelAnalysis& analysis)
{
    return {.globalLoadSectorsPerRequest = analysis.totals.globalLoads.perRequest(),
            .globalStoreSectorsPerRequest = analysis.totals.globalStores.perRequest(),
            .sharedLoadWavefrontsPerRequest = analysis.totals.sharedLoads.perRequest(),
            .sharedStoreWavefrontsPerRequest = analysis.totals.sharedStores.perRequest(),
            .bankConflicts = bankConflictsOf(analysis),
            .occupancy = analysis.occupancy.theoretical.fraction};
}

LaunchPredictor::LaunchPredictor(const Project& project, Toolchain toolchain, const DeviceProperties& gpu)
    : m_project(project)
    , m_toolchain(std::move(toolchain))
    , m_device(liveDevice(gpu))
{
}

LaunchFigures LaunchPredictor::predict(const Variant& variant, bool isRewritten, const LaunchValues& launch,
                                       uint32_t dynamicSharedBytes) const
{
    const Draft& draft = variant.draft;
    LaunchFigures figures =
        isRewritten ? trafficOfExport(draft, launch) : trafficOf(*draft.program, *draft.kernel, launch);
    const CompilerReport& compiled = variant.binary->report;
    const BlockResources resources{int64_t(volumeOf(launch.block)), compiled.registers,
                                   int64_t{compiled.sharedBytes} + dynamicSharedBytes};
    figures.occupancy = residencyOf(m_device, resources).fraction;
    return figures;
}

LaunchFigures LaunchPredictor::trafficOf(const Program& program, const Function& kernel,
                                         const LaunchValues& launch) const
{
    const KernelAnalysis analysis = analyzeKernel(program, kernel,
                                                  {.device = m_device,
                                                   .sizes = integerArguments(kernel, launch.arguments),
                                                   .grid = launch.grid,
                                                   .block = launch.block});
    return predictedFigures(analysis);
}

LaunchFigures LaunchPredictor::trafficOfExport(const Draft& draft, const LaunchValues& launch) const
{
    const Export exported = exportDrafts(*draft.program, {draft});
    Project rewritten = m_project;
    rewritten.text = exported.text;
    Parser parser;
    const Result<ProgramPtr> program = parseProject(parser, rewritten, m_toolchain, m_device.architecture);
    if (!program || !(*program)->errors.empty())
        return {};
    for (const Function* kernel : (*program)->kernels) {
        if (kernel->name == exported.kernelNames.front() && kernel->scope == draft.kernel->scope
            && kernel->templateArgumentList() == draft.kernel->templateArgumentList()
            && kernel->parameters.size() == launch.arguments.size())
            return trafficOf(**program, *kernel, launch);
    }
    return {};
}

} // namespace heddle
