#pragma once

#include "core/project/Project.h"

/// Lets programs and flags that were written for toolkits before CUDA 13 build as they stand.
namespace heddle {

/// nvcc's flags without the architectures that it has dropped. If that leaves none, the GPU's own takes their place.
std::vector<std::string> withoutDroppedArchitectures(const std::vector<std::string>& flags);

/// A line for each thing in the main file or the flags that Heddle stands in for.
std::vector<std::string> olderCodeNotesOf(const Project& project);

} // namespace heddle
