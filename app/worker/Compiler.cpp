#include "Compiler.h"

#include <algorithm>
#include <nvrtc.h>

namespace heddle {

namespace {

using GetSize = nvrtcResult (*)(nvrtcProgram, size_t*);
using GetBytes = nvrtcResult (*)(nvrtcProgram, char*);

std::string fetch(nvrtcProgram program, GetSize getSize, GetBytes getBytes)
{
    size_t size = 0;
    getSize(program, &size);
    std::string bytes(size, '\0');
    if (size > 0)
        getBytes(program, bytes.data());
    return bytes;
}

std::string loweredName(nvrtcProgram program, const std::string& expression)
{
    const char* name = nullptr;
    return nvrtcGetLoweredName(program, expression.c_str(), &name) == NVRTC_SUCCESS ? name : "";
}

int numberBefore(std::string_view text, std::string_view unit)
{
    const size_t end = text.find(unit);
    if (end == std::string_view::npos)
        return 0;
    const size_t begin = text.find_last_not_of("0123456789", end - 1) + 1;
    return begin < end ? std::stoi(std::string(text.substr(begin, end - begin))) : 0;
}

CompilerReport readReport(std::string_view log, const std::string& symbol)
{
    log.remove_prefix(std::min(log.find("Function properties for " + symbol + "\n"), log.size()));
    log = log.substr(0, log.find('\n', log.find(" registers")));
    return {.registers = numberBefore(log, " registers"),
            .sharedBytes = numberBefore(log, " bytes smem"),
            .stackBytes = numberBefore(log, " bytes stack frame"),
            .spillBytes = numberBefore(log, " bytes spill stores")};
}

WorkerReply build(nvrtcProgram program, const Compile& request)
{
    if (!request.kernelName.empty())
        nvrtcAddNameExpression(program, request.kernelName.c_str());
    for (const std::string& name : request.variableNames)
        nvrtcAddNameExpression(program, ("&" + name).c_str());
    // A hit in NVRTC's cache would hide the register report.
    std::vector<const char*> options{"--ptxas-options=-v", "--no-cache"};
    std::ranges::transform(request.options, std::back_inserter(options), &std::string::c_str);

    const nvrtcResult status = nvrtcCompileProgram(program, int(options.size()), options.data());
    const std::string log = fetch(program, nvrtcGetProgramLogSize, nvrtcGetProgramLog);
    if (status != NVRTC_SUCCESS)
        return Failure{log.size() > 1 ? log.substr(0, log.size() - 1) : nvrtcGetErrorString(status)};

    Binary binary{.ptx = fetch(program, nvrtcGetPTXSize, nvrtcGetPTX),
                  .cubin = fetch(program, nvrtcGetCUBINSize, nvrtcGetCUBIN),
                  .kernelSymbol = loweredName(program, request.kernelName)};
    for (const std::string& name : request.variableNames)
        binary.variableSymbols.push_back(loweredName(program, "&" + name));
    binary.report = readReport(log, binary.kernelSymbol);
    return binary;
}

} // namespace

WorkerReply compile(const Compile& request)
{
    nvrtcProgram program = nullptr;
    const nvrtcResult status = nvrtcCreateProgram(&program, request.source.c_str(), "prelude", 0, nullptr, nullptr);
    if (status != NVRTC_SUCCESS)
        return Failure{nvrtcGetErrorString(status)};
    WorkerReply reply = build(program, request);
    nvrtcDestroyProgram(&program);
    return reply;
}

} // namespace heddle
