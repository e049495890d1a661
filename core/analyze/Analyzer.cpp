#include "Analyzer.h"

#include "DeviceChoice.h"
#include "Parsing.h"
#include "core/build/Flags.h"
#include "core/jit/CompilePool.h"

#include <fmt/format.h>
#include <future>

namespace heddle {

struct Analyzer::State {
    explicit State(Parser::Use use)
        : parser(use)
    {
    }

    Parser parser;
    /// By the text that was compiled, so that an edit costs only the kernels that it touches.
    std::map<std::string, CompilerReport> reports;
};

Analyzer::Analyzer(Use use)
    : m_state(std::make_unique<State>(use == Use::Once ? Parser::Use::Once : Parser::Use::Repeatedly))
{
}

Analyzer::~Analyzer() = default;

Result<Analysis> Analyzer::analyze(const Project& project, const AnalyzeOptions& options)
{
    const Result<Toolchain> toolchain = findToolchain();
    const Result<Device> device = toolchain ? chooseDevice(options.device, *toolchain) : toolchain.error();
    if (!device)
        return device.error();
    const Result<ProgramPtr> program = parseProject(m_state->parser, project, *toolchain, device->architecture);
    if (!program)
        return program.error();

    // The program never changes, so its two readers can run side by side.
    auto suggestions = std::async(std::launch::async, [&] { return suggestRewrites(**program); });
    Analysis analysis{
        .program = *program,
        .deviceName = device->name,

        .input = {.device = *device, .sizes = options.sizes, .grid = options.grid, .block = options.block}};
    const HostTrace trace = traceHostCode(**program);
    for (const Function* kernel : (*program)->kernels)
        analysis.kernels.push_back(analyzeKernel(**program, *kernel, analysis.input, trace));
    analysis.suggestions = suggestions.get();
    return analysis;
}

Analysis Analyzer::withCompilerReports(const Analysis& analysis, const Project& project, const std::stop_token& stop)
{
    const Result<Toolchain> toolchain = findToolchain();
    if (!toolchain)
        return analysis;
    const Program& program = *analysis.program;
    const int architecture = targetArchitectureOf(project, analysis.input.device.architecture);
    const std::string settings = fmt::format("{} {}", architecture, fmt::join(nvccFlagsOf(project), " "));

    CompilePool pool(*toolchain, project, architecture, stop);
    std::vector<std::pair<std::string, std::shared_future<Result<Binary>>>> builds;
    for (const KernelAnalysis& kernel : analysis.kernels) {
        const DeviceUnit unit = originalUnit(program, *kernel.kernel);
        auto& [key, build] = builds.emplace_back();
        key = settings + unit.kernelName + unit.source;
        if (!m_state->reports.contains(key))
            build =
                pool.submit([unit](Compiler& compiler) { return compiler.compile(unit, Compiler::Output::Binary); });
    }

    Analysis result = analysis;
    const HostTrace trace = traceHostCode(program);
    std::map<std::string, CompilerReport> reports;
    for (size_t index = 0; index < builds.size(); ++index) {
        const auto& [key, build] = builds[index];
        const Function& kernel = *analysis.kernels[index].kernel;
        if (build.valid() && !build.get()) {
            const std::string& reason = build.get().error().message;
            if (reason.starts_with("the worker") || reason.starts_with(toolchain->worker.toStdString()))
                result.lostWorker = reason;
            result.notes.push_back(
                {kernel.nameRange, fmt::format("the registers of '{}' are unknown: {}", kernel.name, reason)});
            continue;
        }
        AnalysisInput input = analysis.input;
        input.compiled = reports[key] = build.valid() ? build.get()->report : m_state->reports.at(key);
        result.kernels[index] = analyzeKernel(program, kernel, input, trace);
    }
    m_state->reports = std::move(reports);
    return result;
}

} // namespace heddle
