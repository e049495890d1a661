#pragma once

#include "analysis/support/Dim3.h"

#include <map>
#include <optional>

namespace heddle {

/// What a buffer holds at the start: seeded numbers from `low` to `high`, or else a part of a file.
struct BufferContents {
    double low = 0;
    double high = 0;
    std::string path;
    int64_t offset = 0; ///< in bytes
    int64_t count = 0; ///< of the numbers in the file
    std::string numberType; ///< as NumPy writes it, without the byte order: `f4`, `i8`
};

/// What the user says about kernels that no `main` launches. All goes by parameters' names, and the rest is inferred.
struct BareInputs {
    std::map<std::string, int64_t> sizes;
    std::map<std::string, int64_t> counts; ///< of buffers' elements
    std::map<std::string, BufferContents> contents; ///< a floating-point parameter takes the middle of its range
    std::optional<Dim3> grid;
    std::optional<Dim3> block;

    bool isEmpty() const { return sizes.empty() && counts.empty() && contents.empty() && !grid && !block; }
};

} // namespace heddle
