#pragma once

#include <string>

namespace heddle {

/// Respells what nvcc reads and Clang does not. Every offset stays as it is.
std::string inClangsSpelling(std::string text);

} // namespace heddle
