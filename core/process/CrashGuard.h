#pragma once

#include <functional>

namespace heddle {

/// Runs `work`, and returns false if it crashed or overflowed this thread's stack. Then no destructor inside it has
/// run, and nothing that it touched may be used or destroyed again.
bool runGuarded(const std::function<void()>& work);

} // namespace heddle
