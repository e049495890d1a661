#pragma once

#include "core/project/Project.h"

/// One set of nvcc flags, as each compiler must be given them.
namespace heddle {

/// Of those that nvcc 13 builds for, and the one that it takes when it is told nothing.
constexpr int oldestArchitecture = 75;

/// As the user wrote them.
std::vector<std::string> givenFlagsOf(const Project& project);
std::vector<std::string> nvccFlagsOf(const Project& project);
std::vector<std::string> clangFlagsOf(const Project& project);
/// Those that change device code. The architecture is left to the caller.
std::vector<std::string> nvrtcFlagsOf(const Project& project, const std::string& cudaRoot);

/// The architecture that nvcc compiles the code for that a GPU of `deviceArchitecture` will run.
int targetArchitectureOf(const Project& project, int deviceArchitecture);

} // namespace heddle
