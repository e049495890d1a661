#include "Runnable.h"

#include "analysis/bare/Driver.h"
#include "core/analyze/DeviceChoice.h"
#include "core/analyze/Parsing.h"

#include <QRegularExpression>
#include <algorithm>
#include <fmt/format.h>
#include <ranges>

namespace heddle {

namespace {

Result<ProgramPtr> parseWithoutErrors(const Project& project)
{
    const Result<Toolchain> toolchain = findToolchain();
    if (!toolchain)
        return toolchain.error();
    Parser parser;
    Result<ProgramPtr> program = parseProject(parser, project, *toolchain, defaultDevice().architecture);
    return program && !(*program)->errors.empty() ? describeErrors(**program) : program;
}

/// A misspelt name would otherwise leave a made-up value in place, unnoticed.
Status checkNames(const Program& program, const BareInputs& inputs)
{
    const auto check = [&](const auto& given, std::string_view option, std::string_view kind, auto suits) -> Status {
        for (const std::string& name : given | std::views::keys) {
            const auto hasIt = [&](const Function* kernel) {
                return std::ranges::any_of(kernel->parameters, [&](const VariablePtr& parameter) {
                    return parameter->name == name && suits(*parameter->type, name);
                });
            };
            if (std::ranges::none_of(program.kernels, hasIt))
                return Error{fmt::format("{} names '{}', which is no kernel's {}", option, name, kind)};
        }
        return Done{};
    };
    const auto takesData = [&](const Type& type, const std::string& name) {
        return type.isPointer() || (type.isFloating() && inputs.contents.at(name).path.empty());
    };
    for (const Status& status :
         {check(inputs.sizes, "--size", "integer parameter", [](const Type& type, auto&) { return type.isIntegral(); }),
          check(inputs.counts, "--count", "pointer", [](const Type& type, auto&) { return type.isPointer(); }),
          check(inputs.contents, "--data", "pointer or floating-point parameter", takesData)}) {
        if (!status)
            return status;
    }
    return Done{};
}

std::string noteOn(const DrivenKernel& kernel)
{
    std::vector<std::string> parts;
    for (const MadeUpArgument& argument : kernel.arguments) {
        const std::string& name = argument.parameter->name;
        const BufferContents& contents = argument.contents;
        parts.push_back(!argument.value.empty() ? fmt::format("{} = {}", name, argument.value)
                            : contents.path.empty()
                            ? fmt::format("{}[{}] in {}..{}", name, argument.count, contents.low, contents.high)
                            : fmt::format("{}[{}] from {}", name, argument.count, contents.path));
    }
    return fmt::format("'{}' is launched by {}, with {}", kernel.kernel, kernel.launchFunction, fmt::join(parts, ", "));
}

Result<Runnable> withDriver(const Project& project, const Program& bare)
{
    Runnable runnable{project};
    const auto append = [&](std::string& text, const std::string& lines) {
        text += replacedAll(replacedAll(lines, "\r\n", "\n"), "\n", bare.mainFile().newline());
    };
    const auto leaveOut = [&](const Function& kernel, const Error& error) {
        runnable.notes.push_back(fmt::format("'{}' is not run: {}", kernel.name, error.message));
    };
    append(runnable.project.text, project.text.ends_with('\n') ? "" : "\n");
    Project launched = runnable.project;
    std::vector<LaunchFunction> functions;
    std::set<std::string> newNames;
    for (const Function* kernel : bare.kernels) {
        if (const Result<LaunchFunction> function = launchFunctionFor(bare, *kernel, project.inputs, newNames))
            append(launched.text, "\n" + functions.emplace_back(*function).definition);
        else
            leaveOut(*kernel, function.error());
    }

    const Result<ProgramPtr> program = parseWithoutErrors(launched);
    if (!program)
        return Error{"its kernels cannot be launched from the end of the file; add a main"};
    std::vector<DrivenKernel> driven;
    for (const LaunchSite& site : (*program)->sites) {
        const auto function = std::ranges::find(functions, site.caller->name, &LaunchFunction::name);
        if (function == functions.end())
            continue;
        const auto arguments = madeUpArguments(**program, site, *function, project.inputs);
        if (!arguments) {
            leaveOut(*site.kernel, arguments.error());
            continue;
        }
        runnable.notes.push_back(noteOn(driven.emplace_back(site.kernel->name, function->name, *arguments)));
        append(runnable.project.text, "\n" + function->definition);
    }
    if (driven.empty())
        return Error{fmt::format("there is no main, and no kernel can run without one\n  {}",
                                 fmt::join(runnable.notes, "\n  "))};
    append(runnable.driver, driverFor(driven));
    runnable.project.text += runnable.driver;
    return runnable;
}

} // namespace

Result<Runnable> runnableOf(const Project& project)
{
    // Most programs show their main plainly, and then need not be parsed here.
    static const QRegularExpression plainMain(R"(^(int\s+)?main\s*\()", QRegularExpression::MultilineOption);
    if (project.inputs.isEmpty() && plainMain.match(QLatin1String(project.text)).hasMatch())
        return Runnable{project};
    const Result<ProgramPtr> program = parseWithoutErrors(project);
    if (!program)
        return program.error();
    if ((*program)->hasMain && !project.inputs.isEmpty())
        return Error{project.path
                     + ": its main chooses sizes, data and launches, so no option can; give its arguments after '--'"};
    if ((*program)->hasMain || (*program)->kernels.empty())
        return Runnable{project};
    const Status named = checkNames(**program, project.inputs);
    Result<Runnable> runnable = named ? withDriver(project, **program) : named.error();
    return runnable ? runnable : Error{project.path + ": " + runnable.error().message};
}

} // namespace heddle
