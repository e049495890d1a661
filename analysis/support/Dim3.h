#pragma once

#include <array>
#include <cstdint>
#include <string>

namespace heddle {

using Dim3 = std::array<uint32_t, 3>;

inline uint64_t volumeOf(const Dim3& shape)
{
    return uint64_t{shape[0]} * shape[1] * shape[2];
}

/// `32x8`: trailing ones are left out.
inline std::string toString(const Dim3& shape)
{
    std::string text = std::to_string(shape[0]);
    if (shape[1] != 1 || shape[2] != 1)
        text += "x" + std::to_string(shape[1]);
    return shape[2] != 1 ? text + "x" + std::to_string(shape[2]) : text;
}

} // namespace heddle
