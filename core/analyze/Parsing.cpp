#include "Parsing.h"

#include "core/build/Flags.h"

#include <fmt/format.h>

namespace heddle {

Result<ProgramPtr> parseProject(Parser& parser, const Project& project, const Toolchain& toolchain,
                                int deviceArchitecture)
{
    return parser.parse(
        project.path, project.text,
        {toolchain.cudaRoot.toStdString(), targetArchitectureOf(project, deviceArchitecture), clangFlagsOf(project)});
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
