#pragma once

#include <string>

namespace heddle::cpu {

// Ends the program, for a fault that would hang a GPU or leave its results undefined.
[[noreturn]] void fail(const std::string& message);

} // namespace heddle::cpu
