#include "CapturedProgram.h"

#include "core/analyze/Parsing.h"
#include "core/build/Flags.h"
#include "core/worker/Worker.h"

namespace heddle {

namespace {
// Lets a file be checked for errors on a machine that then turns out to have no GPU.
constexpr int architectureWithoutGpu = 90;
} // namespace

CapturedProgram::CapturedProgram(const Project& project, std::stop_token stop)
    : m_project(project)
    , m_stop(std::move(stop))
{
}

Status CapturedProgram::capture(std::string_view purpose, double kernelTimeoutSeconds, const Progress& progress)
{
    Result<Toolchain> found = findToolchain();
    if (!found)
        return found.error();
    m_toolchain = std::move(*found);
    if (!m_folder.isValid())
        return Error{"no temporary folder can be made: " + m_folder.errorString().toStdString()};

    progress("Building the program", 0);
    if (Status built = buildAndParse(purpose); !built)
        return built;

    progress("Running the program", 0.5);
    Result<ProgramRun> original = runProgram(m_toolchain, m_project, m_build->executable(),
                                             captureRequestFor(*m_program, kernelTimeoutSeconds), newFolder(), m_stop);
    if (!original)
        return about(original.error().message);
    m_run = std::move(*original);
    m_targets = findTargets(*m_program, m_run.capture, callerLinesOf(m_run.capture, *m_build, m_stop));
    if (m_targets.empty())
        return about("the program ran, but launched none of its kernels; does it need arguments? Give them after '--'");
    return Done{};
}

Status CapturedProgram::buildAndParse(std::string_view purpose)
{
    m_build.emplace(m_toolchain, m_project, m_project.text, newFolder());
    const Result<Platform> platform = describePlatform(m_toolchain, m_stop);
    if (!platform)
        return platform.error();
    m_gpu = platform->device;

    Parser parser;
    const Result<ProgramPtr> parsed = parseProject(
        parser, m_project, m_toolchain, platform->deviceProblem.empty() ? m_gpu.architecture : architectureWithoutGpu);
    if (!parsed)
        return parsed.error();
    m_program = *parsed;
    if (!m_program->errors.empty())
        return describeErrors(*m_program);
    if (!platform->deviceProblem.empty())
        return Error{std::string(purpose) + " needs a GPU: " + platform->deviceProblem
                     + ". 'heddle analyze' and 'heddle rewrite' work without one."};
    if (!m_program->hasMain)
        return about("there is neither a main function nor a kernel to run");
    if (m_program->sites.empty())
        return about("there is no launch of a kernel that this file defines");
    return m_build->await(m_stop);
}

int CapturedProgram::architecture() const
{
    return targetArchitectureOf(m_project, m_gpu.architecture);
}

Error CapturedProgram::about(const std::string& message) const
{
    return m_stop.stop_requested() ? cancelled : Error{m_project.path + ": " + message};
}

} // namespace heddle
