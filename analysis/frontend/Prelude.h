#pragma once

#include <string_view>

/// Headers that make Clang read a program as nvcc does.
namespace heddle {

/// Takes the place of Clang's own, whose threadIdx.x is a property with a name that libclang does not show.
std::string_view builtinVariablesHeader();
/// What nvcc's implicit headers give a program, and Clang's do not.
std::string_view nvccPreludeHeader();
/// nvcc finds the host compiler's, which Clang cannot read.
std::string_view openMpHeader();

} // namespace heddle
