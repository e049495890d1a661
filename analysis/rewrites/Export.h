#pragma once

#include "Draft.h"

namespace heddle {

struct Export {
    std::string text;
    std::vector<std::string> kernelNames; ///< for each draft, the unqualified name of the kernel that carries it out
    std::vector<TextEdit> edits; ///< that turn the main file into `text`
};

/// The main file with each draft applied at its site. Every other byte stays as it was.
Export exportDrafts(const Program& program, const std::vector<Draft>& drafts);

} // namespace heddle
