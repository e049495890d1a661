#pragma once

#include <cstdint>

namespace heddle {

/// Where a figure that predictions start from has come from, firmest first.
enum class Basis : uint8_t {
    Compiler,
    Source,
    User, ///< given by the user, or seen in a capture
    Default, ///< what the program uses unless its input says otherwise
    Guess, ///< nothing gives it
};

inline bool isAssumed(Basis basis)
{
    return basis >= Basis::Default;
}

template <class Value>
struct Given {
    Value value{};
    Basis basis = Basis::Guess;
};

} // namespace heddle
