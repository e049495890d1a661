#pragma once

#include <span>
#include <string>

namespace heddle {

/// A host function that CUDA 13 has removed, and whose successor takes the same arguments.
struct RemovedCall {
    std::string_view name;
    std::string_view successor;
};

std::span<const RemovedCall> removedCalls();

/// A header that defines them again, for Clang and nvcc alike. A program's own definitions win over its.
const std::string& removedCallsHeader();

} // namespace heddle
