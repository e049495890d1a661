#pragma once

#include "analysis/support/Dim3.h"

#include <cupti.h>
#include <optional>

/// Reads the many forms of the driver's launch and copy calls into one.
namespace heddle {

struct LaunchCall {
    CUfunction function = nullptr;
    Dim3 grid{};
    Dim3 block{};
    uint32_t sharedBytes = 0;
    CUstream stream = nullptr;
    void** arguments = nullptr;
    bool isPlain = true; ///< not cooperative, and without launch attributes
};

/// Rows of host memory that a copy from the device fills.
struct ReadCall {
    const char* destination = nullptr;
    size_t rowBytes = 0;
    size_t rows = 1;
    size_t pitch = 0;
    std::optional<CUstream> stream; ///< of an asynchronous copy
};

std::optional<LaunchCall> asLaunch(CUpti_CallbackId id, const void* parameters);
std::optional<ReadCall> asRead(CUpti_CallbackId id, const void* parameters);

} // namespace heddle
