#pragma once

#include "core/project/Project.h"

namespace heddle {

/// A project that can be built and run. Kernels without a `main` are given launch functions, and a driver for those.
struct Runnable {
    Project project;
    std::string driver; ///< the end of its text; empty for a whole program
    std::vector<std::string> notes; ///< what each kernel is run on, or why it is not

    /// An export of the project's text, as the user gets it.
    std::string withoutDriver(const std::string& text) const { return text.substr(0, text.size() - driver.size()); }
};

Result<Runnable> runnableOf(const Project& project);

} // namespace heddle
