#include "Parsing.h"

#include "core/build/Flags.h"
#include "core/process/CrashGuard.h"

#include <cstdlib>
#include <fmt/format.h>

namespace heddle {

namespace {

// libclang's own recovery misses stack overflows, and can crash again as it cleans up. These leave it to runGuarded().
[[gnu::constructor]] void keepLibclangOnTheCallingThread()
{
    setenv("LIBCLANG_DISABLE_CRASH_RECOVERY", "1", 1);
    setenv("LIBCLANG_NOTHREADS", "1", 1);
}

} // namespace

Result<ProgramPtr> parseProject(Parser& parser, const Project& project, const Toolchain& toolchain,
                                int deviceArchitecture)
{
    const ParseOptions options{toolchain.cudaRoot.toStdString(), targetArchitectureOf(project, deviceArchitecture),
                               clangFlagsOf(project)};
    Result<ProgramPtr> program = Error{project.path + ": libclang crashed on this file"};
    if (!runGuarded([&] { program = parser.parse(project.path, project.text, options); }))
        std::construct_at(&parser); // what it held is abandoned
    return program;
}

Error describeErrors(const Program& program)
{
    std::vector<std::string> lines;
    lines.reserve(program.errors.size());
    for (const Diagnostic& error : program.errors)
        lines.push_back(
            fmt::format("{}: error: {}", error.range ? error.range.place() : program.mainFile().path(), error.message));
    return {fmt::format("{}", fmt::join(lines, "\n"))};
}

} // namespace heddle
