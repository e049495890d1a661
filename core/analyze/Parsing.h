#pragma once

#include "analysis/frontend/Parser.h"
#include "core/build/Toolchain.h"
#include "core/project/Project.h"

namespace heddle {

/// Parses the project as nvcc would see it when building for a GPU of `deviceArchitecture`.
/// A crash of the parser is a failure like any other.
Result<ProgramPtr> parseProject(Parser& parser, const Project& project, const Toolchain& toolchain,
                                int deviceArchitecture);

/// The program's errors, a line each, as a compiler prints them.
Error describeErrors(const Program& program);

} // namespace heddle
