#include "Doctor.h"

#include "analysis/frontend/Parser.h"
#include "core/process/ChildProcess.h"
#include "core/worker/Worker.h"

#include <QStandardPaths>
#include <fmt/format.h>

namespace heddle {

namespace {

constexpr const char* toolkitRemedy = "install the CUDA 13 toolkit, or run scripts/setup in Heddle's checkout";

Requirement program(const std::string& name, const QString& executable, const std::string& package)
{
    const QString path = QStandardPaths::findExecutable(executable);
    return {name, !path.isEmpty(),
            path.isEmpty() ? executable.toStdString() + " is not on the PATH" : path.toStdString(),
            "install the package " + package, true};
}

Requirement captureLibrary(const Toolchain& toolchain)
{
    ChildProcess loader;
    loader.setProcessEnvironment(toolchain.environment());
    loader.setProcessChannelMode(QProcess::MergedChannels);
    loader.launch("ldd", {toolchain.captureLibrary});
    const bool hasRun = loader.awaitExit({}) && loader.hasSucceeded();
    for (const QByteArray& line : loader.readAll().split('\n')) {
        if (hasRun && line.contains("libcupti"))
            return {"CUPTI", !line.contains("not found"), line.left(line.indexOf(" (0x")).trimmed().toStdString(),
                    toolkitRemedy, true};
    }
    return {"CUPTI", false, toolchain.captureLibrary.toStdString() + " cannot be loaded", "reinstall Heddle", true};
}

Requirement gpu(const Platform& platform)
{
    const DeviceProperties& device = platform.device;
    const std::string found =
        fmt::format("{} (sm_{}), driver for CUDA {}", device.name, device.architecture, platform.driverVersion);
    return {"GPU", platform.deviceProblem.empty(), platform.deviceProblem.empty() ? found : platform.deviceProblem,
            "tuning needs an NVIDIA GPU from Turing on, with driver 580 or newer; analysis and rewriting do not", true};
}

} // namespace

std::vector<Requirement> checkRequirements()
{
    std::vector<Requirement> requirements{{"libclang", true, Parser::version()}};
    const Result<Toolchain> toolchain = findToolchain();
    requirements.push_back(
        {"nvcc", bool(toolchain),
         toolchain ? toolchain->nvcc.toStdString() : "not found in $CUDA_HOME, on the PATH or in /usr/local/cuda",
         toolkitRemedy});
    requirements.push_back(program("host compiler", "g++", "g++"));
    requirements.push_back(program("addr2line", "addr2line", "binutils"));
    if (toolchain) {
        const Result<Platform> platform = describePlatform(*toolchain);
        requirements.push_back(
            {"NVRTC", bool(platform), platform ? platform->compilerVersion : platform.error().message, toolkitRemedy});
        requirements.push_back(captureLibrary(*toolchain));
        if (platform)
            requirements.push_back(gpu(*platform));
    }
    for (Requirement& requirement : requirements) {
        if (requirement.isMet)
            requirement.remedy.clear();
    }
    return requirements;
}

} // namespace heddle
