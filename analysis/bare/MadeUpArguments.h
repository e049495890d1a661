#pragma once

#include "LaunchFunction.h"

namespace heddle {

/// One argument of a launch function: a number, or a buffer.
struct MadeUpArgument {
    const Variable* parameter = nullptr;
    const Type* number = nullptr; ///< its own type, or that of all numbers in its elements
    std::string value; ///< of a number
    int64_t count = 0; ///< of a buffer's elements
    BufferContents contents;
};

/// Sizes that keep a GPU busy for a moment, and buffers that hold all that the launch then touches.
/// `site` is the one in `launch`. Fails with what the user must say.
Result<std::vector<MadeUpArgument>> madeUpArguments(const Program& program, const LaunchSite& site,
                                                    const LaunchFunction& launch, const BareInputs& inputs);

} // namespace heddle
