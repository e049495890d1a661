#pragma once

#include <string>
#include <vector>

namespace heddle {

struct Requirement {
    std::string name;
    bool isMet = false;
    std::string found; ///< what was found, or what is wrong
    std::string remedy; ///< empty if it is met
    bool isOnlyForTuning = false;
};

/// Looks for the compilers, libraries and GPU. It may take a second, so keep it off the GUI thread.
std::vector<Requirement> checkRequirements();

} // namespace heddle
